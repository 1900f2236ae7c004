"""One draft for one thing, and learning which things the team wants to see."""

import pytest

from bot.sandbox.tracker import Item
from storage.db.reports import Evidence
from tests.bot.reports.steps import (
    BUG,
    FILE_IT,
    OTHER_BUG,
    REQUESTS,
    field,
    finish,
    open_drafts,
    open_first,
    pick,
    press,
    report,
    say_apart,
    stored_draft,
    submit,
)

SAME_BUG = BUG.replace("Hi, I think I found a bug: the", "The").replace("no file", "nothing")


def test_those_who_tell_of_one_thing_share_a_draft_and_the_most_met_comes_first(bot, slack, hub):
    people = [slack.member, slack.maintainer, slack.add_user("third")]
    report(bot, OTHER_BUG)
    for user, text in zip(people * 2, [*REQUESTS, BUG, SAME_BUG, BUG], strict=False):
        report(bot, text, user)
    listed = open_drafts(bot)
    assert [(d.kind, d.people) for d in listed] == [("bug", 3), ("request", 2), ("bug", 1)]
    assert listed[1].content.parts["requests"].splitlines() == REQUESTS
    assert listed[0].content.body.count("looks like a regression") == 1
    assert "2 people asked" in bot.open("/autolf bugs").text
    bot.run("summary")
    bot.maintainer.wait_message("3 drafts of bug reports and requests")

    press(bot, open_first(bot), FILE_IT)
    finish(bot, "Filed: ")
    assert "3 people met this" in hub.issues[0].body
    assert sum("now filed" in call.arguments.get("text", "") for call in slack.calls) == 3


def test_a_doubtful_draft_does_not_hide_a_bug_that_is_loosely_like_it(bot):
    doubtful = stored_draft(bot, "moved to the 25th, the invite goes out today", Evidence())
    report(bot, "The calendar in the portal shows all my meetings one hour early")
    assert [draft.id == doubtful.id for draft in open_drafts(bot)] == [False, True]


def test_another_fault_in_the_same_conversation_gets_its_own_draft(bot, slack, second):
    root = second.say(slack.general, "Release 4.3 is out")
    slack.member.say(slack.general, BUG, root.ts)
    bot.work()
    press(bot, open_first(bot), "Dismiss")
    slack.member.say(slack.general, "It also crashes when I export a single row.", root.ts)
    other = slack.add_user("other")
    other.say(slack.general, "calendar is showing all my meetings one hour early", root.ts)
    bot.work()
    [draft] = open_drafts(bot)
    assert draft.content.body == "calendar is showing all my meetings one hour early"
    assert f"Reported by <@{other.id}>" in open_first(bot).text


def test_a_split_takes_a_merge_back_with_what_was_typed(bot, slack, second):
    report(bot)
    report(bot, OTHER_BUG, second)
    form = press(bot, open_first(bot), "Edit")
    form.fill(field(form, "title"), "Typed title")
    form.fill(field(form, "environment"), "Typed detail")
    submit(bot, form)
    typed, other = before = open_drafts(bot)

    listing = bot.open("/autolf bugs")
    form = press(bot, press(bot, listing, listing.find_all("Open")[1]), "Merge…")
    assert len(form.search(field(form, "other"), "")) == 1
    form.choose(field(form, "other"), "Typed title")
    screen = submit(bot, form)
    [merged] = open_drafts(bot)
    assert (merged.id, merged.people, merged.content.title) == (other.id, 2, "Typed title")
    assert all(word in screen.text for word in ("zephyrine", "password", "Typed detail"))

    form = press(bot, screen, "Split…")
    form.submit()
    assert "Tick some" in str(form.errors)
    form.tick(field(form, "reports0"), [str(*typed.content.reasons)])
    assert "a new draft has 1 message" in submit(bot, form).text
    assert [(d.content.title, d.content.parts) for d in open_drafts(bot)] == [
        (d.content.title, d.content.parts) for d in before
    ]


def test_a_request_keeps_its_question_and_its_reason(bot):
    asked = ["Could the portal get a dark mode?", "The white background hurts my eyes."]
    report(bot, f"Hi all! {' '.join(asked)}")
    [draft] = [draft for draft in open_drafts(bot) if draft.kind == "request"]
    assert draft.content.body.splitlines() == asked


def test_the_shortcut_on_a_request_gives_a_request_whose_kind_can_change(bot, slack, hub):
    screen = pick(bot, slack.member.say(slack.add_channel("unwatched"), REQUESTS[0]), "dark mode")
    assert screen.title == "Request" and "Missing" not in screen.text
    press(bot, screen, "Make it a bug")
    screen = finish(bot, "now a bug")
    assert screen.title == "Bug" and REQUESTS[0] in open_drafts(bot)[0].content.body
    press(bot, screen, "Make it a request")
    press(bot, finish(bot, "now a request"), FILE_IT)
    finish(bot, "Filed: ")
    assert hub.issues[0].labels == ["enhancement"]


@pytest.mark.parametrize("hub", ["github", "gitlab"], indirect=True)
def test_a_duplicate_is_added_to_its_issue_once(bot, slack, hub, second):
    report(bot)
    press(bot, open_first(bot), FILE_IT)
    finish(bot, "Filed: ")
    sent = report(bot, SAME_BUG, second)
    title = open_drafts(bot)[0].content.title
    press(bot, open_first(bot), "Add to issue 1 as a comment")
    question = finish(bot, "as a comment to issue 1")
    assert hub.issues[0].comments == []
    hub.break_next_write(takes_effect=True)
    press(bot, question, "Add the comment")
    press(bot, question, "Add the comment")
    finish(bot, "Added as a comment: ")
    [issue] = hub.issues
    assert len(issue.comments) == 1 and "nothing is downloaded" in issue.comments[0]
    assert f"## {title}\n" in issue.comments[0] and open_drafts(bot) == []
    second.wait_message("/issues/1#", sent.channel)


def test_a_draft_is_added_to_any_issue_by_its_number_after_a_look_at_it(bot, slack, hub):
    hub.issues.append(Item(7, "Exports die", "", open=False))
    hub.visibility = "public"
    screen = pick(bot, slack.member.say(slack.add_channel("unwatched"), BUG), "zephyrine")
    for number, shown in (("8", "shows no issue 8"), ("#7", "“Exports die”? That issue is closed")):
        form = press(bot, screen, "Add to an issue…")
        form.fill(field(form, "number"), "seven")
        form.submit()
        assert "Type the issue's number" in str(form.errors)
        form.fill(field(form, "number"), number)
        submit(bot, form)
        answer = finish(bot, shown)
        screen = press(bot, answer, "Back")
    assert "private channel" in answer.text and hub.issues[0].comments == []


def test_after_twenty_decisions_drafts_like_the_dismissed_ones_stay_away(bot, slack):
    """This team files wishes for its invoices, and dismisses those for its chat widget."""
    invoices, widget = "Please add {} to the invoice page.", "Please add {} to the chat widget."
    useful = "search,a filter,sorting,PDF export,totals,tags,notes,paging,a preview,printing"
    playful = "stickers,GIFs,sounds,avatars,polls,badges,themes,confetti,games,reactions"
    later = [widget.format("wallpapers"), widget.format("emoji"), invoices.format("a due date")]

    def drafted(texts):
        sent = [say_apart(bot, text) for text in texts]
        bot.work()
        return sent, {row for draft in open_drafts(bot) for row in draft.content.body.splitlines()}

    sent, before = drafted(later)
    assert before == set(later)
    for message in sent:
        slack.member.delete(message)
    for wording, things, button in ((invoices, useful, FILE_IT), (widget, playful, "Dismiss")):
        drafted([wording.format(thing) for thing in things.split(",")])
        for _ in open_drafts(bot):
            press(bot, open_first(bot), button)
            finish(bot)
    assert drafted(later)[1] == {later[2]}


def test_one_subject_after_another_in_a_channel_gives_each_its_own_lines(bot, slack, second):
    first, then = (
        "Every photo in the gallery is upside down",
        "The checkout crashes when I pay with a voucher",
    )
    steps = "Add a book to the basket, enter the code and press Pay."
    for user, text in (second, first), (slack.member, "same here"), (slack.member, then):
        user.say(slack.general, text)
    second.say(slack.general, steps)
    bot.work()
    assert {draft.content.title: steps in draft.content.body for draft in open_drafts(bot)} == {
        first: False,
        then: True,
    }


def test_the_reason_for_a_wish_is_no_bug(bot):
    report(bot, "I would love a way to read tickets offline. Our warehouse has no signal")
    assert [draft.kind for draft in open_drafts(bot)] == ["request"]


def test_a_reporters_answer_is_no_second_bug(bot, slack, second):
    answer = "any postcode with a space in it gives zero results"
    slack.member.say(slack.general, "The shop finder is broken")
    second.say(slack.general, "what are you seeing")
    slack.member.say(slack.general, answer)
    bot.work()
    [draft] = open_drafts(bot)
    assert answer in draft.content.body
