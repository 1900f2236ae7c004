"""Drafts from two years of a real help channel, and what a team's decisions teach."""

from dataclasses import replace
from pathlib import Path

from labeling.dialogs.messages import Dialog, split_dialogs
from labeling.dialogs.untangle.model import Untangler
from storage.formats.chat import read_logs
from storage.formats.slack_markup import plain_text


def untangled(path: Path) -> list[tuple[list[int], Dialog]]:
    ((_, written),) = read_logs(path)
    names = {message.author: message.author for message in written}
    messages = [replace(m, text=plain_text(m.text, names=names, keep_code=True)) for m in written]
    return split_dialogs(messages, Untangler.load().parents(messages))
