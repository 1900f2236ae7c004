import re

import pytest

from labeling.dialogs.messages import Message
from labeling.dialogs.triage import Issue, Reporter
from labeling.errors import InputError
from storage.formats.chat import read_issues, read_labelled_issues, read_logs, read_sentences
from tests.support import write_jsonl


def log_of(tmp_path, *messages):
    ((_, log),) = read_logs(write_jsonl(tmp_path / "log.jsonl", [{"messages": messages}]))
    return log


@pytest.mark.parametrize(
    ("first", "second", "seconds"),
    [
        ("23:59", "00:01", 120),
        ("12:59", "01:00", 60),
        ("09:05", "9:04", -60),
        (10, "70.5", 60.5),
        (45306.5, 45366, 59.5),
        (1705309200000, 1705309260500, 60.5),
        ("2024-01-01T23:59:00", "2024-01-02T01:00:00+01:00", 60),
    ],
)
def test_times_become_seconds(tmp_path, first, second, seconds):
    a, b = log_of(tmp_path, {"text": "a", "time": first}, {"text": "b", "time": second})
    assert b.time - a.time == seconds


def test_a_spreadsheets_day_numbers_are_not_taken_for_seconds(tmp_path):
    with pytest.raises(InputError, match="'time' seems to count days"):
        log_of(tmp_path, {"text": "a", "time": 45306.375}, {"text": "b", "time": 45307.41})


def test_an_author_is_one_person_however_the_accent_is_stored(tmp_path):
    log = log_of(tmp_path, {"author": "Zoé", "text": "a"}, {"author": "Zoe\u0301", "text": "b"})
    assert {message.author for message in log} == {"Zoé"}


def test_a_table_of_messages_is_one_log(tmp_path):
    (tmp_path / "help.csv").write_text("Author;Text;Reply to\nana;hi;\nben;yes;0.0\n")
    assert list(read_logs(tmp_path / "help.csv")) == [
        ("help", [Message("ana", "hi"), Message("ben", "yes", reply_to=(0,))])
    ]


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("hello", "message 0 must be an object"),
        ({"author": "ana"}, "no column named 'text'"),
        ({"text": "a", "time": "noon"}, "'time' must be seconds"),
        ({"text": "a", "time": "nan"}, "'time' must be seconds"),
        ({"text": "a", "reply_to": [3]}, "must hold earlier positions"),
        ({"text": "a", "reply_to": -1}, "must hold earlier positions"),
    ],
)
def test_a_bad_message_is_named(tmp_path, message, cause):
    with pytest.raises(InputError, match=rf"log\.jsonl.*1.*{re.escape(cause)}"):
        log_of(tmp_path, message)


def test_an_unknown_sentence_label_is_refused(tmp_path):
    path = write_jsonl(tmp_path / "s.jsonl", [{"text": "a", "label": "S2R"}])
    with pytest.raises(InputError, match="OB, EB, SR or other, not 'S2R'"):
        read_sentences(path)


def test_an_issue_holds_nothing_that_gives_the_answer_away(tmp_path):
    leaks = {"is_bug": True, "label": "bug", "category": "BUG", "tracker_label": "x", "created": 1}
    row = {"id": 7, "title": "t", "body": None, "author_association": "MEMBER", "prior_issues": 2}
    assert read_issues(write_jsonl(tmp_path / "i.jsonl", [row | leaks])) == [
        (7, Issue("t", "", Reporter(is_maintainer=True, earlier_reports=2)))
    ]


def test_is_bug_says_which_labels_are_bugs(tmp_path):
    rows = [{"title": "a", "label": "crash", "is_bug": True}, {"title": "b", "label": "idea"}]
    assert read_labelled_issues(write_jsonl(tmp_path / "i.jsonl", rows))[2] == {"crash"}
    with pytest.raises(InputError, match="differs from that of earlier rows"):
        read_labelled_issues(write_jsonl(tmp_path / "i.jsonl", [*rows, rows[0] | {"is_bug": 0}]))


def test_a_label_in_another_case_or_with_a_full_stop_is_the_same_label(tmp_path):
    rows = [{"title": "a", "label": label} for label in ("Bug", "idea", "BUG ", "bug.")]
    _, labels, bugs = read_labelled_issues(write_jsonl(tmp_path / "i.jsonl", rows))
    assert (labels, bugs) == (["Bug", "idea", "Bug", "Bug"], {"Bug"})


@pytest.mark.parametrize("name", ["author", "user", "Speaker"])
def test_the_author_goes_by_its_common_names(tmp_path, name):
    dialog = log_of(tmp_path, {name: "ana", "text": "hi"}, {"text": "yo"})
    assert [message.author for message in dialog] == ["ana", None]
