"""What people call each job, in the status and in messages about a failure."""

from bot.slack.kit import count

ACTIVITIES = {
    "parse": "reading new messages",
    "backlog": "reading imported messages",
    "ingest": "fetching messages from Rasa",
    "generate": "writing rules",
    "label": "preparing the review",
    "labelbacklog": "preparing older messages for review",
    "discover": "looking for new topics",
    "audit": "checking the examples",
    "propose": "collecting people's replies",
    "reports": "drafting bug reports and requests",
    "retrain": "retraining",
    "deploy": "deploying a model",
    "rollback": "rolling back",
    "measure": "trying the live model on the spot checks",
    "summary": "sending the weekly summary",
    "expire": "erasing old messages",
    "forget": "cleaning up after erased messages",
    "unlearn": "retraining without erased messages",
}
"""The other jobs each answer one press in Slack, and their screen shows how that went."""


def activity(job: str) -> str:
    return ACTIVITIES.get(job, "answering a press in Slack")


def yet_to_read(messages: int) -> str:
    return f"The bot has yet to read {count(messages, 'message')}."
