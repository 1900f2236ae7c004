"""Two maintainers press at random, and what each screen claims is checked in the database."""

import json
import random
import re
from collections import Counter
from dataclasses import dataclass

import pytest

from bot.sandbox.simulation import after, is_review, shown_texts
from storage.db import decisions, examples
from tests.running import EXAMPLES

TEXTS = [
    f"{opening} {ending}"
    for opening in ("refund my order", "hello to you", "lock my card", "where is the bike shed")
    for ending in ("now", "today", "please", "again", "soon", "friend")
]
STEPS = 70
SAVED = {"approved": "approve", "fit no intent": "no_intent", "rejected": "reject"}


@dataclass
class Stored:
    decided: dict
    """By text id, the standing decision's label."""
    actions: Counter
    skipped: set
    intents: set


def stored(db):
    ids = dict(map(tuple, db.rows("SELECT key, id FROM texts")))
    standing = [decision for decision in decisions.of_kind(db, "query") if not decision.undone]
    labels = {"no_intent": "Fits no intent", "reject": "Rejected"}
    decided = {ids[v.subject]: v.intent or labels[v.action] for v in standing}
    assert len(decided) == len(standing)
    skipped = set(db.column("SELECT text_id FROM skips"))
    now = Stored(decided, Counter(v.action for v in standing), skipped, set(examples.intents(db)))
    assert now.intents == {*EXAMPLES, *(v.intent for v in standing if v.intent)}
    return now


def ticked(screen):
    """A hard case with no choice is skipped."""
    return dict.fromkeys(shown_texts(screen), "Skipped") | {
        text_id: element.label.removeprefix("✓ ")
        for text_id, block_id in shown_texts(screen).items()
        for element in screen.elements
        if element.block_id == block_id and element.label.startswith("✓ ")
    }


def number(before, text):
    found = re.search(rf"(\d+) {before}", text)
    return int(found[1]) if found else 0


def top_line(screen):
    return screen.blocks[0].get("text", {}).get("text", "")


class Maintainer:
    def __init__(self, bot, user, rng, tally):
        self.bot, self.user, self.rng, self.tally = bot, user, rng, tally
        self.earlier = []
        """The states that the open modal has been in."""
        self.latest = {}
        """By screen id, what was ticked when it was last shown."""
        self.chosen = {}
        """By text id, the label that was chosen and not yet saved."""

    def step(self):
        before, roll = stored(self.bot.db), self.rng.random()
        if self.user.modal is None or roll < 0.08:
            self.earlier.clear()
            self.bot.open(self.rng.choice(["/autolf review", "/autolf review 4"]), self.user)
            assert stored(self.bot.db) == before
        elif roll < 0.25:
            self.act(self.rng.choice(self.earlier), before)
        else:
            self.act(self.user.modal, before)
        self.look()

    def act(self, screen, before):
        buttons = [e for e in screen.elements if e.type == "button"]
        undo = [button for button in buttons if button.label == "Undo"]
        roll = self.rng.random()
        if undo and roll < 0.25:
            self.check_undo(self.press(lambda: screen.press(undo[0])), before)
        elif is_review(screen) and roll < 0.55:
            self.check_save(screen, self.press(screen.submit), before)
        elif is_review(screen):
            self.correct(screen)
            assert stored(self.bot.db) == before
        elif starts := [button for button in buttons if button.label.startswith("Review")]:
            start = self.rng.choice(starts)
            self.press(lambda: screen.press(start))
            assert stored(self.bot.db) == before

    def press(self, act):
        """Once or twice. The second time must change nothing, on the screen or behind it."""
        top = self.user.modal
        act()
        first, state = after(self.user, top), stored(self.bot.db)
        if self.rng.random() < 0.4 and "out of date" not in first.text:
            act()
            assert after(self.user, first).text == first.text
            assert stored(self.bot.db) == state
            self.tally["double"] += 1
        return self.user.modal

    def correct(self, screen):
        position = self.rng.randrange(len(shown_texts(screen)))
        text_id, block_id = list(shown_texts(screen).items())[position]
        menu = screen.find_all("review_menu")[position]
        options = ["button", "button", "Skip for now", "Reject: never train on this", "New intent…"]
        option = self.rng.choice(options)
        if option == "New intent…":
            if self.name_an_intent(screen, menu):
                self.chosen.pop(text_id, None)
            return
        if option == "button":
            buttons = [e for e in screen.elements if e.block_id == block_id and e.type == "button"]
            button = self.rng.choice([b for b in buttons if b.label != "Context"])
            shown, label = self.press(lambda: screen.press(button)), button.label.removeprefix("✓ ")
        else:
            shown = self.press(lambda: screen.choose(menu, option))
            label = "Skipped" if option.startswith("Skip") else "Rejected"
        if is_review(shown) and "no longer exists" not in top_line(shown):
            assert ticked(shown)[text_id] == label
            self.chosen[text_id] = label

    def name_an_intent(self, screen, menu):
        top = self.user.modal
        screen.choose(menu, "New intent…")
        form = after(self.user, top)
        if form.title != "New intent":
            return False
        form.fill("value", f"named_{self.rng.randrange(3)}")
        if self.rng.random() < 0.5:
            form.close()
            assert top.is_current
            self.tally["form closed"] += 1
            return False
        self.press(form.submit)
        assert len(self.user.modals) == 1
        return True

    def check_save(self, pressed, shown, before):
        now, line = stored(self.bot.db), top_line(shown)
        if not line.startswith("Saved") or (now == before and self.is_repeat(shown)):
            assert now == before
            self.tally["stale"] += "out of date" in line
            return
        claimed = Counter({action: number(word, line) for word, action in SAVED.items()})
        assert now.actions - before.actions == +claimed
        seen = self.latest[json.loads(pressed.data["private_metadata"])]
        skipped = {text_id for text_id, label in seen.items() if label == "Skipped"}
        assert number("skipped", line) == len(skipped)
        assert now.skipped == (before.skipped - seen.keys()) | skipped
        assert now.decided == before.decided | {i: seen[i] for i in seen.keys() - skipped}
        assert shown.find_all("Undo")
        self.chosen = {i: label for i, label in self.chosen.items() if i not in seen}
        self.tally["save"] += 1

    def check_undo(self, shown, before):
        now, line = stored(self.bot.db), top_line(shown)
        if now == before:
            assert "out of date" in line or self.is_repeat(shown)
            return
        assert line.startswith("Undone")
        assert number("decision", line) == len(before.decided) - len(now.decided)
        assert number("skipped", line) == len(before.skipped) - len(now.skipped)
        self.tally["undo"] += 1

    def is_repeat(self, shown):
        """A button of an earlier state may be the very one that was pressed last."""
        return shown.text == self.earlier[-1].text

    def look(self):
        screen, now = self.user.modal, stored(self.bot.db)
        if self.earlier and self.is_repeat(screen) and not is_review(screen):
            pass  # perhaps shown before the other maintainer's last press
        elif is_review(screen):
            shown = self.latest[json.loads(screen.data["private_metadata"])] = ticked(screen)
            assert not shown.keys() & now.decided.keys()
            # A new intent's name goes with its screen, and a choice of it with the intent.
            kept = {i: label for i, label in self.chosen.items() if not label.startswith("named_")}
            assert all(shown[i] == kept[i] for i in shown.keys() & kept.keys())
        else:
            waiting = len(TEXTS) - len(now.decided) - len(now.skipped)
            assert number("messages? waits? for review", screen.text) == waiting
            assert number("skipped messages? comes? back", screen.text) == len(now.skipped)
        self.earlier.append(screen)


@pytest.mark.parametrize("seed", range(3))
def test_every_screen_tells_the_truth(make_bot, slack, seed):
    second = slack.add_user("Second maintainer", id="USECOND")
    bot = make_bot(slack={"maintainers": [slack.maintainer.id, second.id]})
    bot.ask(*TEXTS)
    rng, tally = random.Random(seed), Counter()
    maintainers = [Maintainer(bot, user, rng, tally) for user in (slack.maintainer, second)]
    for _ in range(STEPS):
        rng.choice(maintainers).step()
    assert all(tally[what] for what in ("save", "undo", "double")), tally
