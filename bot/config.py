"""autolf.toml. Secrets are not in it: they come from the environment."""

import difflib
import tomllib
from datetime import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import (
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

Weekday = Annotated[
    Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"],
    BeforeValidator(lambda day: day.lower() if isinstance(day, str) else day),
]
UserId = Annotated[str, StringConstraints(pattern=r"^[UW][A-Z0-9_]+$")]
ChannelId = Annotated[str, StringConstraints(pattern=r"^[CG][A-Z0-9_]+$")]


def host_and_port(address: str) -> tuple[str, int]:
    parts = urlsplit(f"//{address}")
    if not (parts.hostname and parts.port):
        raise ValueError("needs a host and a port, such as 127.0.0.1:3000")
    return parts.hostname, parts.port


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    @model_validator(mode="before")
    @classmethod
    def _suggest_spelling(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                close = difflib.get_close_matches(key, cls.model_fields, n=1)
                hint = (
                    f"did you mean {close[0]}?" if close else f"use {', '.join(cls.model_fields)}"
                )
                raise ValueError(f"there is no setting {key}; {hint}")
        return given


class SlackSettings(Table):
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
    api_url: str = "https://slack.com/api/"
    mode: Literal["socket", "http"] = "socket"
    listen: str = "127.0.0.1:3000"

    @field_validator("listen")
    @classmethod
    def _is_address(cls, address: str) -> str:
        host_and_port(address)
        return address

    @field_validator("api_url")
    @classmethod
    def _is_http(cls, url: str) -> str:
        if not url.startswith(("http://", "https://")):
            raise ValueError("must start with http:// or https://")
        return url

    @property
    def logged_channels(self) -> tuple[str, ...]:
        return (*self.channels, *self.answer_channels)


class ScheduleSettings(Table):
    time_zone: ZoneInfo = ZoneInfo("UTC")
    retrain_day: Weekday = "sunday"
    retrain_time: time = time(3)
    summary_day: Weekday = "monday"
    summary_time: time = time(9)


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
    api_url: str | None = None
    """For a server of your own."""
    bug_labels: tuple[str, ...] = ("bug",)
    request_labels: tuple[str, ...] = ("enhancement",)

    @property
    def api_root(self) -> str:
        return self.api_url or TRACKERS[self.kind].public_api


class Config(Table):
    """Relative paths start at the config's folder."""

    train: Path | None = None
    encoder: str | None = None
    threshold: float = Field(default=0.7, ge=0, le=1)
    """Below this confidence the NLU counts as unsure."""
    slack: SlackSettings = SlackSettings()
    schedule: ScheduleSettings = ScheduleSettings()
    labeler: LabelerSettings = LabelerSettings()
    privacy: PrivacySettings = PrivacySettings()
    health: HealthSettings = HealthSettings()
    reports: ReportSettings = ReportSettings()
    tracker: TrackerSettings | None = None
    rasa: RasaSettings | None = None

    @model_validator(mode="after")
    def _rasa_has_a_project(self) -> Self:
        if self.rasa and not self.train:
            raise ValueError("[rasa] needs train, the folder of the Rasa project")
        return self


def load_config(path: Path) -> Config:
    try:
        return parse_config(tomllib.loads(path.read_text(encoding="utf-8-sig")), str(path))
    except FileNotFoundError:
        raise InputError(f"{path}: not found; run `autolf init` to make it") from None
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
