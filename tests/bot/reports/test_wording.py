"""What people type into Slack, as the filed issue shows it."""

from markdown_it import MarkdownIt

from bot.reports.watching import keep_message
from tests.bot.reports.steps import FILE_IT, finish, pick, press
from tests.labeling.dialogs.test_traces import JAVA


def test_the_issue_keeps_what_everyone_meant(bot, slack, hub, second):
    def reply(user, text):
        return user.say(slack.general, text, news.ts)

    news = slack.maintainer.say(slack.general, "Release 4.3 is out :tada:")
    told = reply(slack.member, "Saving an invoice throws ~error 500~ error 403 &lt;b&gt; :sob:")
    reply(slack.member, "I'm on Chrome 131, portal version 4.2.0")
    reply(slack.maintainer, "Which invoice? Try clearing your cache.")
    reply(slack.member, "The log is <https://logs.example.org/run/5521?a=1&amp;b=2|here>")
    reply(slack.member, "I get this:\n```" + "\n".join(JAVA) + "```")
    reply(second, "Same here. Open an invoice and press Save twice. It should be saved once.")
    reply(second, "Edge :x: Firefox :white_check_mark:")
    shown = reply(slack.member, "I get the error in this screenshot")
    upload = {"files": [{"mimetype": "image/png"}], "edited": {"ts": "9999999999"}}
    keep_message(bot.workspace, slack.general.id, shown.as_json() | upload, "channel")

    press(bot, pick(bot, told, "Saving an invoice"), FILE_IT)
    finish(bot, "Filed: ")
    [issue] = hub.issues
    page = MarkdownIt("commonmark").enable("strikethrough").render(issue.body)
    parts = dict(part.split("</h3>") for part in page.split("<h3>")[1:])
    assert issue.title == "Saving an invoice throws error 403 <b>"
    assert "<s>error 500</s> error 403 &lt;b&gt;" in parts["What happened"]
    assert "Caused by: java.sql.SQLException" in parts["What happened"]
    assert "It should be saved once." in parts["What was expected"]
    assert "press Save twice" in parts["Steps to reproduce"]
    assert "Chrome 131, portal version 4.2.0" in parts["Environment"]
    assert "Edge ❌ Firefox ✅" in parts["Environment"]
    assert 'href="https://logs.example.org/run/5521?a=1&amp;b=2"' in page
    link = f"https://slack.com/archives/{slack.general.id}/p{shown.ts.replace('.', '')}"
    assert f'Screenshot in Slack: <a href="{link}?thread_ts={news.ts}">' in page
    assert "2 people met this." in page
    assert not any(aside in page for aside in ("Release 4.3", "Which invoice", "cache"))
