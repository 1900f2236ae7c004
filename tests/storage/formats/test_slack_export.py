import json
import shutil
import unicodedata

import pytest

from labeling.errors import InputError
from storage.formats.slack_export import is_slack_export, read_slack_export
from storage.rasa.datasets import read_pool

FILES = {
    "channels.json": [{"id": "C1", "name": "hilfe-büro"}],
    "groups.json": [{"id": "G1", "name": "leads"}],
    "dms.json": [{"id": "D1"}],
    "users.json": [{"id": "U1", "name": "ann", "team_id": "T1"}, {"id": "U2", "is_bot": True}],
    "hilfe-büro/2024-01-02.json": [
        {"user": "U1", "ts": "30.1", "thread_ts": "10.1", "text": "ask <@U1> in <#G1>"},
        {"user": "U2", "ts": "20.1", "text": "from a bot"},
        {"user": "U9", "user_team": "T9", "ts": "40.1", "text": "from outside"},
    ],
    "hilfe-büro/2024-01-01.json": [
        {"user": "U1", "ts": "9.1", "subtype": "channel_join", "text": "has joined"},
        {"user": "U1", "ts": "10.1", "text": "*Q&amp;A*"},
        {"user": "U1", "ts": "11.1", "text": "", "files": [{}]},
    ],
    "leads/2024-01-01.json": [{"user": "U1", "ts": "1.1", "text": "private"}],
    "D1/2024-01-01.json": [{"user": "U1", "ts": "2.1", "text": "direct"}],
    "unlisted/2024-01-01.json": [{"user": "U1", "ts": "3.1", "text": "unlisted"}],
}


@pytest.fixture
def export(tmp_path):
    folder = tmp_path / "unpacked" / "Team export"
    for name, content in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps([{"type": "message"} | e for e in content]))
    (folder / "leads" / "._2024-01-01.json").write_bytes(b"\0\5left by macOS")
    return folder


def zipped(folder, tmp_path):
    return tmp_path / shutil.make_archive(tmp_path / "export", "zip", folder)


def test_a_channels_messages_come_oldest_first_without_joins_or_markup(export):
    messages = [message for message in read_slack_export(export) if message.channel == "C1"]
    assert [(m.ts, m.thread_ts, m.author, m.text, m.is_bot, m.is_outsider) for m in messages] == [
        ("10.1", None, "ann", "Q&A", False, False),
        ("20.1", None, "U2", "from a bot", True, False),
        ("30.1", "10.1", "ann", "ask @ann in #leads", False, False),
        ("40.1", None, "U9", "from outside", False, True),
    ]


def test_only_a_channel_listed_as_public_is_public(export):
    privacy = {message.channel: message.is_private for message in read_slack_export(export)}
    assert privacy == {"C1": False, "G1": True, "D1": True, "unlisted": True}


@pytest.mark.parametrize("is_wrapped", [False, True])
def test_a_zip_reads_like_its_folder(export, tmp_path, is_wrapped):
    folder = export.parent if is_wrapped else export
    for path in (folder, zipped(folder, tmp_path)):
        assert is_slack_export(path)
        assert list(read_slack_export(path)) == list(read_slack_export(export))


def test_a_folder_in_another_unicode_form_is_the_same_channel(export, tmp_path):
    before = list(read_slack_export(export))
    (export / "hilfe-büro").rename(export / unicodedata.normalize("NFD", "hilfe-büro"))
    assert list(read_slack_export(export)) == before
    assert list(read_slack_export(zipped(export, tmp_path))) == before


@pytest.mark.parametrize(
    ("part", "count"), [("hilfe-büro", 4), ("hilfe-büro/2024-01-02.json", 3), ("leads", 1)]
)
def test_a_part_reads_as_it_does_in_its_export(export, part, count):
    messages = list(read_slack_export(export / part))
    assert is_slack_export(export / part)
    assert len(messages) == count
    assert set(messages) <= set(read_slack_export(export))


def test_a_part_with_no_lists(export, tmp_path):
    for listing in export.glob("*.json"):
        listing.unlink()
    channel = export / "hilfe-büro"
    day = shutil.copy(channel / "2024-01-01.json", tmp_path / "renamed.json")
    for path in (channel, zipped(channel, tmp_path), day):
        first = next(read_slack_export(path))
        assert is_slack_export(path)
        assert (first.text, first.user, first.is_private) == ("Q&A", "U1", False)
    assert is_slack_export(export)
    assert all(m.is_private for part in (export, export / "D1") for m in read_slack_export(part))


def test_a_pool_leaves_out_bots_and_outsiders(export):
    assert set(read_pool(export)) == {"Q&A", "ask @ann in #leads", "private", "direct", "unlisted"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'[\n{"text": ', "line 2: not valid JSON"),
        (b'{"messages": []}', "expected a list of objects"),
        (b'[{"text": "a", "ts": 1.5}]', "message 1 has no valid 'text' and 'ts'"),
        (b"[\xff]", "cannot be read"),
    ],
)
def test_a_damaged_day_is_named(export, tmp_path, content, cause):
    (export / "leads" / "2024-01-01.json").write_bytes(content)
    with pytest.raises(InputError, match=f"export.zip: 'leads/2024-01-01.json'.*{cause}"):
        list(read_slack_export(zipped(export, tmp_path)))


def test_another_kind_of_zip_is_refused(export, tmp_path):
    (export / "leads" / "2024-01-01.json").rename(export / "leads" / "notes.json")
    with pytest.raises(InputError, match="not a Slack export"):
        list(read_pool(zipped(export / "leads", tmp_path)))
    (tmp_path / "export.zip").write_text("cut short")
    with pytest.raises(InputError, match="not a ZIP file"):
        list(read_pool(tmp_path / "export.zip"))


def test_the_public_sample_exports_are_read(shared):
    exports = shared / "data" / "chat" / "slack_exports"
    lab = list(read_slack_export(exports / "lab"))
    assert (len(lab), [m.text for m in lab if m.is_private]) == (7, ["secret note"])
    assert [m.author for m in read_slack_export(exports / "support")] == ["maya", "owen"]
