"""No edit is lost to talk, and no erased word outlasts its message."""

from hypothesis import given
from hypothesis import strategies as st

from bot.reports.editing import retyped
from storage.db import erasing
from storage.db.draft_content import PARTS_OF, Content, Line
from tests.bot.privacy.test_forgetting import traces_of
from tests.bot.reports.steps import (
    BUG,
    FILE_IT,
    REQUESTS,
    field,
    finish,
    open_drafts,
    open_first,
    pick,
    press,
    report,
    submit,
)

EXPECTED = "I expected it to download a quuxish file."


def edit(bot, user=None, **typed):
    form = press(bot, open_first(bot, user), "Edit", user)
    add_to(form, **typed)
    return form


def add_to(form, title=None, **parts):
    if title:
        form.fill(field(form, "title"), title)
    for name, text in parts.items():
        form.fill(field(form, name), f"{form.value(field(form, name)) or ''}\n{text}".strip())


def content(bot):
    [draft] = open_drafts(bot)
    return draft.content


def test_an_edit_is_masked_and_outlasts_deletions_while_new_talk_is_offered(bot, slack):
    sent = report(bot)
    aside = slack.member.say(slack.general, "I need to restart it after my wombat coffee.", sent.ts)
    bot.work()
    assert "wombat" in content(bot).body
    submit(bot, edit(bot, title="Export fails for real.person@corp.io", steps="We need a fix."))
    edited = content(bot)
    assert edited.title.startswith("Export fails for ") and "real.person" not in edited.title

    slack.member.delete(aside)
    slack.member.say(slack.general, EXPECTED, sent.ts)
    bot.work()
    assert content(bot).title == edited.title
    assert content(bot).body.split("\n") == [
        r for r in edited.body.split("\n") if "wombat" not in r
    ]
    screen = open_first(bot)
    assert "Also said, and not in the draft" in screen.text and "quuxish" in screen.text
    assert "Also said" not in press(bot, screen, "Add to the draft").text
    assert content(bot).parts["expected"] == EXPECTED


def test_a_sentence_that_was_cut_or_left_out_is_not_offered_again(bot, slack):
    sent = report(bot)
    form = edit(bot)
    for name in PARTS_OF["bug"]:
        form.fill(field(form, name), "Mine." * (name == "observed"))
    submit(bot, form)
    slack.member.say(slack.general, EXPECTED, sent.ts)
    bot.work()
    press(bot, open_first(bot), "Leave out")
    slack.member.say(slack.general, "It also crashes for a single row.", sent.ts)
    bot.work()
    assert content(bot).body == "Mine."
    assert [line.text for line in content(bot).offered] == ["It also crashes for a single row."]


def test_typing_is_kept_when_talk_and_another_maintainer_change_the_draft(bot, slack, second):
    sent = report(bot)
    mine = edit(bot, title="Mine", steps="Open the ledger.")
    theirs = edit(bot, second, title="Theirs", steps="Press the lever.", description="Urgent.")
    slack.member.say(slack.general, EXPECTED, sent.ts)
    bot.work()
    submit(bot, theirs, second)
    assert "Your title replaces “Theirs”" in submit(bot, mine).text
    assert content(bot).title == "Mine"
    for row in ("Open the ledger.", "Press the lever.", "Urgent.", EXPECTED, "throws an error"):
        assert content(bot).body.count(row) == 1

    late = edit(bot, steps="Too late.")
    press(bot, open_first(bot, second), FILE_IT, second)
    finish(bot, "Filed: ", second)
    late.submit()
    assert "Not saved: somebody has pressed File" in str(late.errors)
    assert "Too late." in late.value(field(late, "steps"))


def test_erased_words_leave_what_was_typed_and_no_open_form_brings_them_back(bot, slack, second):
    sent = report(bot)
    slack.add_user("other").say(slack.general, "Oh dear.", sent.ts)
    secret = slack.member.say(slack.general, "It also crashes for the zorblat account.", sent.ts)
    bot.work()
    submit(
        bot, edit(bot, title="Export crashes for Zorblat", steps="Sign in as zorblat, then export.")
    )
    form = edit(bot, second, description="Ask the zorblat team lead about ledgers.")
    slack.member.delete(secret)
    assert "its old words stay out" in submit(bot, form, second).text
    bot.work()
    assert content(bot).title == "Export crashes for …"
    assert "Ask the … team lead about ledgers." in content(bot).body
    assert "Sign in as …, then export." in content(bot).body
    assert not traces_of(bot, "orblat")

    erasing.purge_user(bot.db, slack.member.id)
    bot.run("forget", at_any_cost=True)
    assert open_drafts(bot) == []
    assert not traces_of(bot, "zephyrine") and not traces_of(bot, "ledgers")


def test_an_open_form_keeps_no_edited_out_word_of_a_report_that_was_split_off(bot, slack, second):
    report(bot, REQUESTS[0])
    sent = report(bot, "Please add a dark mode to the zorblat portal.")
    form = edit(bot)
    form.fill(field(form, "requests"), form.value(field(form, "requests")) + " We all want it.")
    split = press(bot, open_first(bot, second), "Split…", second)
    split.tick(field(split, "reports0"), [field(split, "reports0").options[1]["value"]])
    submit(bot, split, second)
    slack.member.edit(sent, REQUESTS[0])
    assert "We all want it." in submit(bot, form).text
    assert "zorblat" not in str(open_drafts(bot))


def test_a_draft_follows_its_authors_edits(bot, slack):
    sent = slack.member.say(slack.add_channel("unwatched"), "The totl of zorblat looks odd to me.")
    pick(bot, sent, "totl")
    slack.member.edit(sent, "The total of zorblat looks odd to me.")
    assert len(open_drafts(bot)) == 1
    bot.work()
    submit(bot, edit(bot, title="Wrong sum"))
    slack.member.edit(sent, "The total looks odd to me.")
    assert "zorblat" not in str(content(bot))
    bot.work()
    assert (content(bot).title, content(bot).body) == ("Wrong sum", "The total looks odd to me.")
    assert "taken words out" in open_first(bot).text
    assert "taken words out" not in submit(bot, edit(bot)).text


def test_an_untouched_draft_stays_after_a_mended_typo_and_goes_with_its_complaint(bot, slack):
    sent = report(bot, BUG.replace("crashes", "crashs"))
    [before] = open_drafts(bot)
    slack.member.edit(sent, BUG)
    bot.work()
    [after] = open_drafts(bot)
    assert after.id == before.id and "crashs" not in str(after.content)
    slack.member.edit(sent, "Who is coming to lunch?")
    bot.work()
    assert open_drafts(bot) == []


rows = st.lists(st.sampled_from(["one", "two", "```", "a\nb", "", "typed"]), max_size=6)


@given(rows, rows, rows, rows)
def test_a_form_saves_just_what_it_holds(observed, steps, typed_observed, typed_steps):
    said = [("observed", text) for text in observed] + [("steps", text) for text in steps]
    lines = [Line(part, text, 1, at) for at, (part, text) in enumerate(said, 1) if text]
    before = Content("bug", tuple(lines))
    held = {"observed": "\n".join(typed_observed).strip(), "steps": "\n".join(typed_steps).strip()}
    typed = {name: text for name, text in held.items() if text != before.parts[name]}
    assert retyped(before, before.parts, typed).parts == before.parts | held
