"""autolf.toml. Secrets are not in it: they come from the environment."""

import difflib
import re
import tomllib
from datetime import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, get_args
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from bot.nlu.rasa.settings import RasaSettings
from bot.trackers import TRACKERS, TrackerKind
from labeling.errors import InputError

if TYPE_CHECKING:
    from labeling.intents import Recipe

CONFIG_NAME = "autolf.toml"
COMMAND = "/autolf"

_ESCAPED = re.compile(r"[\b\t\n\f\r]")

Weekday = Annotated[
    Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"],
    BeforeValidator(lambda day: day.lower() if isinstance(day, str) else day),
]


def _clock_time(given: Any) -> time:
    """pydantic would take a number for seconds, and the schedule would ignore an offset."""
    written = re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?", str(given))
    if not written:
        raise ValueError('needs a time on the 24-hour clock in quotes, such as "15:00"')
    return time(int(written[1]), int(written[2]), int(written[3] or 0))


def _http_url(url: str) -> str:
    if not url.startswith(("http://", "https://")):
        raise ValueError("must start with http:// or https://")
    return url


ClockTime = Annotated[time, BeforeValidator(_clock_time)]
HttpUrl = Annotated[str, AfterValidator(_http_url)]
UserId = Annotated[str, StringConstraints(pattern=r"^[UW][A-Z0-9_]+$")]
ChannelId = Annotated[str, StringConstraints(pattern=r"^[CG][A-Z0-9_]+$")]


def host_and_port(address: str) -> tuple[str, int]:
    parts = urlsplit(f"//{address}")
    if not (parts.hostname and parts.netloc == address and parts.port):
        raise ValueError("needs a host and a port, such as 127.0.0.1:3000")
    return parts.hostname, parts.port


def _as_meant(table: type[BaseModel], given: Any) -> Any:
    """Refuses what pydantic would ignore, or read as something else."""
    if not isinstance(given, dict):
        return given
    meant = dict(given)
    for key, value in given.items():
        if key not in table.model_fields:
            close = difflib.get_close_matches(key, table.model_fields, n=1)
            hint = f"did you mean {close[0]}?" if close else f"use {', '.join(table.model_fields)}"
            raise ValueError(f"there is no setting {key}; {hint}")
        annotation = table.model_fields[key].annotation
        kinds = {annotation, *get_args(annotation)}
        if isinstance(value, bool) and kinds & {int, float}:
            raise ValueError(f"{key} needs a number, not true or false")
        texts = [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, str)]
        # A shell command may well take several lines.
        if key != "command" and any(map(_ESCAPED.search, texts)):
            raise ValueError(
                f"{key} has a backslash between double quotes, where TOML takes \\b or \\n for "
                "another character; put the value between single quotes"
            )
        if Path in kinds and isinstance(value, str):
            if not value.strip():
                raise ValueError(f"{key} is empty; give a path, or delete the line")
            meant[key] = Path(value).expanduser() if value.startswith("~/") else value
    return meant


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _is_as_meant(cls, given: Any) -> Any:
        return _as_meant(cls, given)


class SlackSettings(Table):
    command: str = COMMAND
    """As the app's manifest has it."""
    maintainers: tuple[UserId, ...] = ()
    channels: tuple[ChannelId, ...] = ()
    """Every message here is logged. Elsewhere only mentions and direct messages are."""
    answer_channels: tuple[ChannelId, ...] = ()
    """Logged too, and top-level questions here are answered when the bot is sure."""
    summary_channel: ChannelId | None = None
    """Without one, each maintainer gets summaries and results as direct messages."""
    log_outsiders: bool = False
    messages_per_minute: int = Field(default=60, ge=1)
    """From one user. More are not logged."""
    api_url: HttpUrl = "https://slack.com/api/"
    mode: Literal["socket", "http"] = "socket"
    listen: str = "127.0.0.1:3000"

    @field_validator("listen")
    @classmethod
    def _is_address(cls, address: str) -> str:
        host_and_port(address)
        return address

    @field_validator("command")
    @classmethod
    def _is_command(cls, command: str) -> str:
        if not re.fullmatch(r"/[a-z0-9][a-z0-9_-]{0,30}", command):
            raise ValueError("needs a slash and up to 31 small letters, digits, - or _, as in /hr")
        return command

    @property
    def logged_channels(self) -> tuple[str, ...]:
        return (*self.channels, *self.answer_channels)


class HelpdeskSettings(Table):
    """With no channel and no people, questions are handed over to the maintainers."""

    channel: ChannelId | None = None
    people: tuple[UserId, ...] = ()
    stale_days: float = Field(default=180, gt=0)
    """An answer that nobody has looked at for this long comes up for rewriting."""


class ScheduleSettings(Table):
    time_zone: ZoneInfo = ZoneInfo("UTC")
    retrain_day: Weekday = "sunday"
    retrain_time: ClockTime = time(3)
    summary_day: Weekday = "monday"
    summary_time: ClockTime = time(9)


class LabelerSettings(Table):
    recipe: Literal["default", "paper"] = "default"
    settings: dict[str, Any] = Field(default_factory=dict)
    """Thresholds of the recipe, by name."""
    functions: Path | None = None
    """A Python file whose Snorkel labeling functions vote too."""
    pool: int = Field(default=20_000, ge=1)
    """How many of the latest texts the labeler learns from."""

    @model_validator(mode="after")
    def _fits_the_recipe(self) -> Self:
        if self.settings:
            self.chosen()
        return self

    def chosen(self) -> "Recipe":
        from labeling.intents.lfs.recipe import RECIPES

        return RECIPES[self.recipe].with_settings(self.settings)


class PrivacySettings(Table):
    keep_days: float = Field(default=90, gt=0)
    mask: tuple[str, ...] = ()
    """Regular expressions for what else must never reach the training data."""

    @model_validator(mode="after")
    def _patterns_compile(self) -> Self:
        for pattern in self.mask:
            from labeling.masking import compile_pattern

            compile_pattern(pattern)
        return self


class HealthSettings(Table):
    listen: str = "127.0.0.1:9465"
    """Where /health and /metrics answer. Empty for nowhere."""

    @field_validator("listen")
    @classmethod
    def _is_address(cls, address: str) -> str:
        if address:
            host_and_port(address)
        return address


class ReportSettings(Table):
    quiet_minutes: float = Field(default=30, ge=0)
    """A dialog is read once nobody has spoken in it for this long."""


class TrackerSettings(Table):
    kind: TrackerKind = "github"
    repository: str
    api_url: HttpUrl | None = None
    """For a server of your own."""
    bug_labels: tuple[str, ...] = ("bug",)
    request_labels: tuple[str, ...] = ("enhancement",)

    @field_validator("repository")
    @classmethod
    def _is_name(cls, repository: str) -> str:
        if not re.fullmatch(r"[^\s:]+", repository):
            raise ValueError('needs the name alone, such as "owner/name"')
        return repository

    @property
    def api_root(self) -> str:
        return self.api_url or TRACKERS[self.kind].public_api


class Config(Table):
    """Relative paths start at the config's folder."""

    train: Path | None = None
    test: Path | None = None
    """Labelled examples on which no new model may do worse."""
    encoder: str | None = None
    threshold: float = Field(default=0.7, ge=0, le=1)
    """Below this confidence the NLU counts as unsure."""
    slack: SlackSettings = SlackSettings()
    helpdesk: HelpdeskSettings = HelpdeskSettings()
    schedule: ScheduleSettings = ScheduleSettings()
    labeler: LabelerSettings = LabelerSettings()
    privacy: PrivacySettings = PrivacySettings()
    health: HealthSettings = HealthSettings()
    reports: ReportSettings = ReportSettings()
    tracker: TrackerSettings | None = None
    rasa: Annotated[RasaSettings | None, BeforeValidator(partial(_as_meant, RasaSettings))] = None

    @property
    def health_address(self) -> str:
        """The usual port is left to `/autolf`, or a second assistant could answer in its place."""
        is_own = self.slack.command == COMMAND or "listen" in self.health.model_fields_set
        return self.health.listen if is_own else ""

    @property
    def team(self) -> tuple[str, ...]:
        """Who answers questions at the help desk."""
        return tuple(dict.fromkeys([*self.slack.maintainers, *self.helpdesk.people]))

    @property
    def handover_places(self) -> tuple[str, ...]:
        """The channel and the people that get a question which is handed over."""
        named = filter(None, [self.helpdesk.channel, *self.helpdesk.people])
        return tuple(dict.fromkeys([*named] or self.slack.maintainers))

    @model_validator(mode="after")
    def _rasa_has_a_project(self) -> Self:
        if self.rasa and not self.train:
            raise ValueError("[rasa] needs train, the folder of the Rasa project")
        return self


def load_config(path: Path) -> Config:
    try:
        return parse_config(tomllib.loads(path.read_text(encoding="utf-8-sig")), str(path))
    except FileNotFoundError:
        raise InputError(
            f"{path}: not found; go to the bot's folder, or run `autolf init` to make one"
        ) from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {error}") from None


def parse_config(settings: dict[str, Any], source: str) -> Config:
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise InputError(f"{source}: " + "; ".join(map(_describe, error.errors()))) from None
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def _describe(error: Any) -> str:
    setting = ".".join(part for part in error["loc"] if isinstance(part, str))
    cause = error["msg"].removeprefix("Value error, ")
    if error["type"] == "string_pattern_mismatch":
        cause = "needs Slack ids, such as U012AB3CD for a member or C012AB3CD for a channel"
    return f"{setting}: {cause}" if setting else cause
