"""What a project's endpoints.yml says about how its server runs."""

import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit

from storage.rasa.source import Source
from storage.rasa.yaml_tree import Node, parse_yaml


@dataclass(frozen=True)
class Endpoints:
    tracker_type: str = "in_memory"
    tracker_url: str | None = None
    """Without its password. None unless the store is SQLite or PostgreSQL."""
    pulls_models: bool = False

    @property
    def forgets_on_swap(self) -> bool:
        return self.tracker_type in ("in_memory", "inmemorytrackerstore")


def read_endpoints(project: Path) -> Endpoints:
    path = project / "endpoints.yml"
    if not path.is_file():
        return Endpoints()
    root = parse_yaml(Source.read(path))
    store = root.get("tracker_store")
    kind = _setting(store, "type").lower() or Endpoints.tracker_type
    url = _sql_url(store) if kind == "sql" else None
    return Endpoints(kind, url, pulls_models=bool(root.get("models").get("url").text))


def _sql_url(store: Node) -> str | None:
    address, database = _setting(store, "url"), _setting(store, "db") or "rasa.db"
    dialect = address.partition("://")[0] if "://" in address else _setting(store, "dialect")
    if not dialect or dialect.startswith("sqlite"):
        return address if "://" in address else f"sqlite:///{database}"
    if not dialect.startswith("postgres"):
        return None
    parts = urlsplit(address if "://" in address else f"//{address}")
    host, port = parts.netloc.rpartition("@")[2], _setting(store, "port")
    host += f":{port}" if port and ":" not in host else ""
    user = parts.username or quote(_setting(store, "username"), safe="")
    url = f"postgresql://{user}{'@' if user else ''}{host}{parts.path or f'/{database}'}"
    # A variable that only the server's environment has.
    return None if "${" in url or "%24%7B" in url else url


def _setting(node: Node, name: str) -> str:
    return os.path.expandvars(node.get(name).text)
