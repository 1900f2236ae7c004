"""Two maintainers press at random while talk arrives, is edited and is deleted.

Each message and each typed line holds a word of its own, by which it is followed.
"""

import random
import re
import time
from collections import Counter

import pytest

from bot.jobs.runner import run_requested
from bot.sandbox.simulation import after
from bot.slack.dispatch import Dispatcher
from bot.slack.outbox import deliver
from storage.db import drafts, reports
from tests.bot.reports.steps import field, press

STEPS = 90
OPENERS = [
    "The {} export crashes with an error every time I click Export.",
    "The password reset page is broken and throws a {} error.",
    "Please add a dark mode to the {} portal.",
]
FOLLOW_UPS = ["I expected it to show the {} list.", "It also fails on the {} page."]
PRESSES = {
    "Open": 20,
    "Edit": 8,
    "Add to the draft": 8,
    "Add the comment": 20,
    "Add to issue": 8,
    "Split…": 5,
    "Undo": 30,
    "Merge…": 3,
    "File in": 1.5,
}
"""How often each is chosen, by the start of its label. Any other button counts 1."""
MARK = re.compile(r"\b[qz]\d+x\b")


class World:
    def __init__(self, bot, hub, rng):
        self.bot, self.hub, self.rng, self.tally = bot, hub, rng, Counter()
        self.people = [bot.slack.member, bot.slack.add_user("other")]
        self.said = {}
        """By its word, each standing message, with its author and wording."""
        self.erased, self.typed, self.count = set(), {}, 0
        self.handling = []
        """The presses that are under way. One asks for its job after its screen has changed."""

    def watch_presses(self, monkeypatch):
        handle = Dispatcher.handle

        def watched(*arguments):
            self.handling.append(None)
            try:
                handle(*arguments)
            finally:
                self.handling.pop()

        monkeypatch.setattr(Dispatcher, "handle", watched)

    def word(self, start):
        self.count += 1
        return f"{start}{self.count}x"

    def talk(self, about=()):
        """A message with a word from `about` is edited or deleted, if there is one."""
        rng, word = self.rng, self.word("q")
        roll, old = rng.random(), rng.choice([*self.said]) if self.said else None
        if standing := [each for each in about if each in self.said]:
            roll, old = rng.uniform(0.7, 1), standing[-1]
        if old is None or roll < 0.4:
            user, wording = rng.choice(self.people), rng.choice(OPENERS)
            # Hours apart, so that it opens a dialog.
            ts = f"{1_700_000_000 + self.count * 50_000}.000100"
            message = user.say(self.bot.slack.general, wording.format(word), ts=ts)
        elif roll < 0.7:
            (root, user, _), wording = self.said[old], rng.choice(FOLLOW_UPS)
            message = user.say(root.channel, wording.format(word), root.thread_ts or root.ts)
        else:
            message, user, wording = self.said.pop(old)
            self.erased.add(old)
            if roll > 0.85:
                user.delete(message)
                self.tally["deleted"] += 1
                return
            user.edit(message, wording.format(word))
            self.tally["edited"] += 1
        self.said[word] = message, user, wording

    def check(self):
        db = self.bot.db
        stored = " ".join(db.column("SELECT content FROM standing_drafts")).lower()
        assert not self.erased & set(MARK.findall(stored))
        standing = [draft for kind in ("bug", "request") for draft in drafts.latest(db, kind, 99)]
        told = {report.id for report in reports.of_drafts(db, [d.id for d in standing])}
        for word, owners in list(self.typed.items()):
            # A typed line may go only with every report that it was typed under.
            if not any(word in draft.content.body for draft in standing):
                assert not owners <= told, word
                del self.typed[word]
        assert all(reports.of_draft(db, draft.id) for draft in standing if not draft.action)
        sent = len(self.hub.issues) + sum(len(issue.comments) for issue in self.hub.issues)
        assert sent == len({draft.url for draft in standing if draft.url})


class Maintainer:
    def __init__(self, world, user):
        self.world, self.bot, self.rng, self.user = world, world.bot, world.rng, user
        self.earlier = []

    def step(self):
        screen = self.user.modal
        if screen is None or not screen.elements:
            self.earlier.clear()
            self.bot.open("/autolf bugs", self.user)
        elif "submit" in screen.data:
            self.fill_in(screen)
        else:
            stale = [each for each in self.earlier[-4:] if each.elements]
            self.press_any(self.rng.choice(stale) if stale and self.rng.random() < 0.15 else screen)

    def press_any(self, screen):
        buttons = [each for each in screen.elements if each.type == "button"]
        weights = [
            next((n for start, n in PRESSES.items() if button.label.startswith(start)), 1)
            for button in buttons
        ]
        [button] = self.rng.choices(buttons, weights)
        before, asked = self.sent(), self.asked()
        press(self.bot, screen, button, self.user)
        if "One moment" in self.user.modal.text and self.rng.random() < 0.5:
            press(self.bot, screen, button, self.user)
            self.world.tally["double"] += 1
        shown = self.settled()
        self.check_claims(screen, button, shown, before, asked)
        if "submit" not in shown.data:
            self.earlier.append(shown)

    def settled(self):
        while self.world.handling:
            time.sleep(0.001)
        if "One moment" in self.user.modal.text:
            # Not the sweep, which drops the screens that have yet to be shown.
            while any(run_requested(self.bot.workspace, lane) for lane in ("reports", "tracker")):
                pass
            deliver(self.bot.workspace, self.bot.client)
            assert "One moment" not in self.user.modal.text
        return self.user.modal

    def sent(self):
        issues = self.world.hub.issues
        return [issue.title + issue.body for issue in issues] + [
            comment for issue in issues for comment in issue.comments
        ]

    def asked(self):
        return sum(
            "could you add" in call.arguments.get("text", "") for call in self.bot.slack.calls
        )

    def check_claims(self, pressed, button, shown, before, asked):
        new, tally = Counter(self.sent()) - Counter(before), self.world.tally
        assert len(new) <= (shown.title == "Filed")
        assert self.asked() - asked <= ("asked" in shown.text)
        if "has asked" in shown.text:
            assert self.asked() == asked + 1
        for text in new:
            tally["filed"] += 1
            words = set(MARK.findall(text.lower()))
            assert not words & self.world.erased
            if button.label.startswith("File in"):
                assert words <= set(MARK.findall(pressed.text.lower()))
        if button.label == "Dismiss" and "Dismissed “" in shown.text:
            draft_id = int(shown.find("Undo").data["value"])
            assert drafts.find(self.bot.db, draft_id).action == "dismiss"
        tally["stale"] += "out of date" in shown.text

    def fill_in(self, form):
        world, db = self.world, self.bot.db
        word, count = world.word("z"), drafts.count_open(db)
        if form.title == "Edit the draft":
            boxes = [each for each in form.elements[1:] if each.type != "button"]
            box = self.rng.choice([boxes[0], self.rng.choice(boxes)])
            form.fill(box, f"{form.value(box) or ''} Truly.\n{word}".strip())
            if self.rng.random() < 0.4:
                world.talk(about=MARK.findall(form.value(box)))
                count = drafts.count_open(db)
        elif form.title == "Merge drafts" and (found := form.search(field(form, "other"), "")):
            form.choose(field(form, "other"), self.rng.choice(found)["value"])
        elif form.title == "Split the draft":
            boxes = field(form, "reports0")
            form.tick(boxes, [self.rng.choice(boxes.options)["value"]])
        elif form.title == "Add to an issue":
            form.fill(field(form, "number"), "1")
        form.submit()
        if form.errors:
            assert drafts.count_open(db) == count
            form.close()
            return
        after(self.user, form)
        shown = self.settled()
        done = next((w for w in ("Saved", "Merged", "Split:") if f"\n{w}" in shown.text), None)
        assert drafts.count_open(db) == count + {"Merged": -1, "Split:": 1}.get(done, 0) or (
            form.title == "Add to an issue"
        )
        world.tally[done] += 1
        if form.title == "Edit the draft":
            assert done == "Saved" and word in shown.text
            draft_id = int(form.find("Back").data["value"])
            world.typed[word] = {report.id for report in reports.of_draft(db, draft_id)}


@pytest.mark.parametrize("seed", range(2))
def test_no_edit_is_lost_no_erased_word_stays_and_every_screen_tells_the_truth(
    bot, slack, hub, second, monkeypatch, seed
):
    world = World(bot, hub, random.Random(seed))
    world.watch_presses(monkeypatch)
    maintainers = [Maintainer(world, user) for user in (slack.maintainer, second)]
    for _ in range(8):
        world.talk()
    bot.work()
    for _ in range(STEPS):
        if (roll := world.rng.random()) < 0.22:
            world.talk()
        elif roll < 0.28:
            bot.work()
        else:
            world.rng.choice(maintainers).step()
        world.check()
    assert all(world.tally[what] for what in ("Saved", "edited", "deleted")), world.tally
