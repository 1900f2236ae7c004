"""The registry of background jobs. Their logic lies with their features.

A job's fields are its arguments, and its `handler` takes the workspace and the job and says what it
did. Handlers are named and not imported, so that asking for a job loads no model. The jobs of one
lane run one after another in one process, so a long one delays only its own lane.
"""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar

from storage.db import Database, job_queue
from storage.db.job_queue import JobRecord
from storage.formats.intent_edit import Kind

BY_NAME: dict[str, type["Job"]] = {}
LANES: dict[str, list[str]] = {}
"""The names of each lane's jobs."""


@dataclass(frozen=True)
class Job:
    name: ClassVar[str]
    lane: ClassVar[str]
    handler: ClassVar[str]

    def __init_subclass__(cls, lane: str, handler: str) -> None:
        cls.name, cls.lane, cls.handler = cls.__name__.lower(), lane, handler
        BY_NAME[cls.name] = cls
        LANES.setdefault(lane, []).append(cls.name)

    def request(self, db: Database, delay: float = 0) -> None:
        """Ask for a run within `delay` seconds. Asking twice gives one run."""
        job_queue.request(db, self.name, delay=delay, **asdict(self))

    @classmethod
    def is_requested(cls, db: Database) -> bool:
        return job_queue.is_requested(db, [cls.name])

    @classmethod
    def record(cls, db: Database) -> JobRecord:
        return job_queue.record_of(db, cls.name)


class Parse(Job, lane="live", handler="bot.answering.parse:parse"):
    """Have the NLU parse what was logged, and reply to those who wait."""


class Backlog(Job, lane="backlog", handler="bot.answering.parse:parse_backlog"):
    """Have the NLU parse the rest of a large import."""

    FIRST = 2_000
    """So many of its messages do not wait for this job."""


class LabelBacklog(Job, lane="backlog", handler="bot.review.suggesting:label_beyond_the_pool"):
    """Suggest intents for the texts that are too old for the labeler's pool."""


@dataclass(frozen=True)
class Why(Job, lane="screens", handler="bot.answering.why:explain"):
    """Say what the bot makes of a text."""

    view_id: str
    text: str


@dataclass(frozen=True)
class PreviewSheet(Job, lane="screens", handler="bot.helpdesk.previewing:preview_sheet"):
    """Show what an uploaded sheet would change."""

    view_id: str
    maintainer: str
    file: str


@dataclass(frozen=True)
class Suggest(Job, lane="screens", handler="bot.review.picked:suggest_for_picked"):
    """Label a message that a maintainer picked before the labeler had seen it."""

    view_id: str
    origin: str
    maintainer: str


@dataclass(frozen=True)
class Preview(Job, lane="screens", handler="bot.labeler.preview:preview_rule"):
    """Show what a rule would match."""

    view_id: str
    intent: str
    kind: str
    source: str


@dataclass(frozen=True)
class PreviewChange(Job, lane="screens", handler="bot.intents.previewing:preview_change"):
    """Show what renaming, merging, splitting or deleting an intent would do."""

    view_id: str
    maintainer: str
    kind: Kind
    intent: str
    names: list[str]


@dataclass(frozen=True)
class ProposeSplit(Job, lane="screens", handler="bot.intents.previewing:propose_split"):
    """Sort an intent's examples into parts."""

    view_id: str
    maintainer: str
    intent: str
    parts: int | None


@dataclass(frozen=True)
class Search(Job, lane="screens", handler="bot.search.listeners:finish"):
    """Add to a search's screen what takes longer, such as the results by meaning."""

    external_id: str
    search: dict[str, Any]
    above: list[dict[str, Any]]


@dataclass(frozen=True)
class Adopt(Job, lane="screens", handler="bot.helpdesk.proposing:propose_one"):
    """Show a reply that was just sent as a proposed answer, with its question's other wordings."""

    view_id: str
    reply_id: int


class Ingest(Job, lane="ingest", handler="bot.intake.tracker_store:ingest"):
    """Log the new queries in Rasa's tracker store."""


class Generate(Job, lane="labeler", handler="bot.labeler.fitting:generate_on_request"):
    """Write the LFs afresh, if what they come from has changed."""


class Label(Job, lane="labeler", handler="bot.review.planning:label_open_texts"):
    """Suggest intents for the open texts, and plan the review."""


@dataclass(frozen=True)
class LabelUpcoming(Job, lane="labeler", handler="bot.review.suggesting:label_upcoming"):
    """Have the next few screens' suggestions learn from a saved one, ahead of `Label`."""

    only_intent: str | None = None


class Discover(Job, lane="curation", handler="bot.curation.discover:discover_topics"):
    """Look for topics that no intent explains."""


class Audit(Job, lane="curation", handler="bot.curation.audit:audit_examples"):
    """Look for examples under the wrong intent."""


class Propose(Job, lane="curation", handler="bot.helpdesk.proposing:propose"):
    """Gather people's replies to the same question into a proposed answer."""


class Reports(Job, lane="reports", handler="bot.reports.drafting:draft_quiet_dialogs"):
    """Draft the bug reports and requests in dialogs that have gone quiet."""


@dataclass(frozen=True)
class Draft(Job, lane="reports", handler="bot.reports.drafting:draft_picked"):
    """Draft a report from the message that a maintainer picked."""

    view_id: str
    channel: str
    ts: str
    identity: dict[str, Any]
    separately: bool = False


@dataclass(frozen=True)
class Redraft(Job, lane="reports", handler="bot.reports.drafting:redraft"):
    """Write a draft anew as the other kind."""

    view_id: str
    draft_id: int
    identity: dict[str, Any]


@dataclass(frozen=True)
class ReadTalk(Job, lane="reports", handler="bot.reports.drafting:read_now"):
    """Draft from all new talk, quiet or not, and show the list."""

    view_id: str


@dataclass(frozen=True)
class File(Job, lane="tracker", handler="bot.reports.filing:file_draft"):
    """File a draft in the issue tracker, or add it to `issue` as a comment."""

    view_id: str
    draft_id: int
    version: int
    by: str
    confirmed: bool
    issue: int | None = None


@dataclass(frozen=True)
class Forget(Job, lane="forget", handler="bot.privacy.forget:forget"):
    """Remove what was made from erased text."""

    at_any_cost: bool = False


@dataclass(frozen=True)
class Rollback(Job, lane="rollback", handler="bot.training.rollback:roll_back"):
    """Leave this model for the one before, or finish a rollback that was cut short."""

    model: str | None = None


@dataclass(frozen=True)
class Retrain(Job, lane="slow", handler="bot.training.retrain:retrain"):
    """Train the NLU, and deploy it if it passes the gate."""

    asked_by: str | None = None


@dataclass(frozen=True)
class Deploy(Job, lane="slow", handler="bot.training.deploy:deploy_on_request"):
    """Deploy the model that is on offer."""

    model: str


class Unlearn(Job, lane="slow", handler="bot.privacy.unlearning:unlearn"):
    """Replace a serving model that learnt from erased examples."""


class Measure(Job, lane="slow", handler="bot.insight.measuring:parse_spot_checks"):
    """Have the serving model parse the spot checks that another one handled."""


class Summary(Job, lane="slow", handler="bot.insight.summary:send_summary"):
    """Tell the maintainers what waits, and how the week went."""


class Expire(Job, lane="slow", handler="bot.privacy.erasing:expire"):
    """Erase text that has been kept for long enough."""
