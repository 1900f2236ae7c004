"""A Slack message as the text that is kept of it for bug reports."""

import re
from collections.abc import Mapping
from typing import Any

from labeling.text import MAX_TEXT_LENGTH, well_formed
from storage.formats.slack_markup import plain_text


def talk_text(channel: str, message: Mapping[str, Any]) -> str:
    markup = message.get("text", "")[:MAX_TEXT_LENGTH]
    # Who is addressed tells dialogs apart, so people keep their ids until a draft masks them.
    ids = {user: user for user in re.findall(r"<@(\w+)", markup)}
    return well_formed(plain_text(markup, names=ids, keep_code=True)).strip()
