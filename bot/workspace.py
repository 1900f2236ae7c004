"""One installation: a folder with the config, the database and the models."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from bot.config import CONFIG_NAME, load_config
from labeling.errors import InputError
from storage.db import Database, chat, erasure_record, intent_changes
from storage.db.facts import Fact

if TYPE_CHECKING:
    from bot.nlu.interface import NLU
    from storage.db.vectors import CachingEncoder

DATABASE_NAME = "autolf.db"
STATE_FOLDER = ".autolf"
CHOSEN_ENCODER = Fact[str | None]("encoder", None)
"""The one that the traffic called for. It holds where the config names none."""


class Workspace:
    def __init__(self, folder: Path = Path()) -> None:
        self.config = load_config(folder / CONFIG_NAME)
        self.folder = folder.resolve()
        if not (folder / DATABASE_NAME).exists():
            raise InputError(
                f"{folder / DATABASE_NAME}: not found; restore it from a backup, "
                "or run `autolf init` to start an empty one"
            )
        self.db = Database(self.folder / DATABASE_NAME)
        erasure_record.catch_up(self.db)
        self._chosen = CHOSEN_ENCODER.get(self.db)
        self.state = self.folder / STATE_FOLDER
        self.state.mkdir(mode=0o700, exist_ok=True)

    @property
    def train(self) -> Path | None:
        return self.config.train and self.folder / self.config.train

    @property
    def named_files(self) -> dict[str, Path]:
        """By the setting that names each."""
        named = {
            "train": self.config.train,
            "test": self.config.test,
            "labeler.functions": self.config.labeler.functions,
        }
        return {setting: self.folder / path for setting, path in named.items() if path}

    def check_named_files(self) -> None:
        for setting, path in self.named_files.items():
            if not path.exists():
                raise InputError(f"{path}: not found; correct {setting} in {CONFIG_NAME}")

    @property
    def followed_channels(self) -> list[str]:
        """Those whose every message the bot reads."""
        return list(
            dict.fromkeys([*self.config.slack.logged_channels, *chat.watched_channels(self.db)])
        )

    @cached_property
    def encoder(self) -> "CachingEncoder":
        from labeling.encoder import DEFAULT_ENCODER, load_encoder
        from storage.db.vectors import CachingEncoder

        return CachingEncoder(
            load_encoder(self.config.encoder or self._chosen or DEFAULT_ENCODER), self.db
        )

    def follow_encoder(self) -> None:
        """Take up the encoder that a job has chosen since. Call it only between pieces of work."""
        if (chosen := CHOSEN_ENCODER.get(self.db)) != self._chosen:
            self._chosen = chosen
            for loaded in ("encoder", "nlu"):
                vars(self).pop(loaded, None)

    @cached_property
    def nlu(self) -> "NLU":
        if self.config.rasa and self.train:
            from bot.nlu.rasa.assistant import RasaNLU

            edits = partial(intent_changes.edits, self.db)
            return RasaNLU(self.config.rasa, self.train, self.state / "rasa", edits)
        from bot.nlu.embedded import EmbeddedNLU

        labeler = self.config.labeler
        return EmbeddedNLU(
            self.db, self.train, self.state, lambda: self.encoder, labeler.chosen(), labeler.pool
        )

    def lock(self, name: str) -> FileLock:
        """Held by one process at a time.

        Unlike a timed lease it ends the moment its holder dies, and not while the machine sleeps.
        """
        return FileLock(self.state / f"{name}.lock")
