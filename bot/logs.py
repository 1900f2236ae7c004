"""The log of long-running processes, on standard error."""

import logging
import os


def start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    logging.getLogger("bot").setLevel(os.environ.get("AUTOLF_LOG", "INFO").upper())
