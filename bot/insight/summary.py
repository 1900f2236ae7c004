"""Tell the maintainers what waits for them, and how the bot is doing."""

from bot import jobs
from bot.insight import sections, views
from bot.insight.chart import accuracy_by_week
from bot.insight.report import read_report
from bot.slack import notices
from bot.slack import outbox as slack_outbox
from bot.workspace import Workspace
from storage.db import outbox


def send_summary(workspace: Workspace, _: jobs.Summary) -> str:
    report = read_report(workspace)
    if not (report.overview.tasks or report.help_desk):
        return "Nothing waits, so no summary was sent."
    notice = views.weekly(report)
    arguments = notice.as_arguments()
    weeks = sections.by_week(report)
    if weeks.has_chart:
        figures = "; ".join(f"{row.name}: {row.facts[1]}" for row in weeks.rows if row.facts[1])
        arguments["attachment"] = slack_outbox.attachment(
            accuracy_by_week(report), "accuracy-by-week.png", "Accuracy by week", figures
        )
    with workspace.db.transaction():
        for channel in notices.audience(workspace):
            outbox.put(workspace.db, "chat_postMessage", channel=channel, **arguments)
    return notice.text
