"""The `[rasa]` table of autolf.toml."""

import os
from argparse import ArgumentError, ArgumentParser
from pathlib import Path
from typing import Literal, Self
from urllib.parse import parse_qs, urlsplit

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from bot.trackers import TrackerKind

TOKEN_VARIABLE = "AUTOLF_RASA_TOKEN"

Deploy = Literal["offer", "swap", "publish", "pull-request"]


class RasaSettings(BaseModel):
    """Relative paths start at the Rasa project."""

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    command: str = Field("rasa", min_length=1)
    """Run by the shell in a scratch copy of the project, with Rasa's arguments appended."""
    config: Path = Path("config.yml")
    domain: Path | None = None
    """The domain's file or folder. If not given here or in `train_options`, it is searched for."""
    train_options: tuple[str, ...] = ()
    train_minutes: float = Field(120, gt=0)
    gate_folds: int | None = Field(None, ge=1)
    """Has no effect. Configs of the first release may have it."""

    server: str | None = None
    """Without one, Slack messages are logged with no prediction."""
    relay: bool = False
    """Answer Slack messages with the assistant's replies, through its REST channel."""

    tracker_store: str | None = None
    silent_hours: float = Field(72, gt=0)

    deploy: Deploy = "offer"
    deploy_minutes: float = Field(10, gt=0)
    models: Path = Path("models")
    models_on_server: str | None = None
    """The `models` folder as the server sees it, where that differs."""
    publish_to: Path | None = None
    """The file behind `models: url:` in endpoints.yml."""
    remote: str = "origin"
    base_branch: str | None = None
    """The remote's default branch if not given."""
    forge: TrackerKind = "github"
    api_url: str | None = None
    repository: str | None = None
    """Its `owner/name` on the forge."""

    @property
    def deploys_itself(self) -> bool:
        return self.deploy in ("swap", "publish")

    def domain_in(self, project: Path) -> Path | None:
        """The domain that is named, relative to the project so that it fits a copy of it too."""
        named = self.domain or _split_off_domain(self.train_options)[0]
        return named and Path(os.path.relpath(project / named, project))

    @property
    def options_beside_domain(self) -> list[str]:
        return _split_off_domain(self.train_options)[1]

    @field_validator("server", "tracker_store", "api_url")
    @classmethod
    def _holds_no_secret(cls, url: str | None) -> str | None:
        parts = urlsplit(url or "")
        if parts.password or {"token", "password"} & parse_qs(parts.query).keys():
            raise ValueError(
                f"secrets belong in the environment: {TOKEN_VARIABLE} for the server, "
                "PGPASSWORD for the tracker store"
            )
        return url

    @field_validator("server", "api_url")
    @classmethod
    def _is_http(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("http://", "https://")):
            raise ValueError("must start with http:// or https://")
        return url

    @field_validator("tracker_store")
    @classmethod
    def _is_sql(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("sqlite", "postgres")):
            raise ValueError("must start with sqlite:/// or postgresql://")
        return url

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if self.deploy == "publish" and not self.publish_to:
            raise ValueError('deploy = "publish" needs publish_to')
        if self.deploys_itself and not self.server:
            raise ValueError(f'deploy = "{self.deploy}" needs server')
        if self.deploy == "pull-request" and not (self.api_url and self.repository):
            raise ValueError('deploy = "pull-request" needs api_url and repository')
        if self.relay and not self.server:
            raise ValueError("relay needs server")
        in_options = _split_off_domain(self.train_options)[0]
        if self.domain and in_options and self.domain != in_options:
            raise ValueError("domain, and --domain in train_options, differ; keep one of them")
        return self


def _split_off_domain(options: tuple[str, ...]) -> tuple[Path | None, list[str]]:
    parser = ArgumentParser(add_help=False, exit_on_error=False)
    parser.add_argument("-d", "--domain", type=Path)
    try:
        known, others = parser.parse_known_args(options)
    except ArgumentError as error:
        raise ValueError(f"train_options: {error}") from None
    return known.domain, others
