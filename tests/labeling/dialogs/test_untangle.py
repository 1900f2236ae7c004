from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.dialogs.messages import Message, conversations, split_dialogs
from labeling.dialogs.untangle.model import CONTEXT, Untangler
from labeling.dialogs.untangle.quiet import LinkedLog, slow_down

BUSY = [
    Message("ana", "how do I mount a usb drive from the terminal?", 0),
    Message("ben", "my wifi drops every few minutes since the upgrade, any ideas?", 10),
    Message("cyd", "ana: sudo mount /dev/sdb1 /mnt", 30),
    Message("dov", "ben: which wifi card is it?", 40),
    Message("ben", "dov: a broadcom one", 60),
    Message("ana", "cyd: thanks, that worked", 70),
]
BUSY_PARENTS = [0, 1, 0, 1, 3, 2]


@pytest.fixture(scope="module")
def untangler():
    return Untangler.load()


def test_interleaved_talks_come_apart(untangler):
    assert untangler.parents(BUSY) == BUSY_PARENTS


def test_in_a_quiet_channel_a_late_answer_joins_its_question_and_a_new_question_does_not(untangler):
    log = [
        Message("ana", "Is there a way to export a report as CSV?", 0),
        Message("ben", "Yes, you can use the export button under settings", 1500),
        Message("ana", "ah great, thanks", 1600),
        Message("cyd", "Hi all, does anyone know why my build hangs on Windows?", 30_000),
    ]
    assert untangler.parents(log) == [0, 0, 1, 3]


def test_a_thread_reply_keeps_its_link_and_changes_no_other(untangler):
    reply = Message("dov", "ben: which wifi card is it?", 15, reply_to=(0,))
    assert untangler.parents([*BUSY[:2], reply, *BUSY[2:]]) == [0, 1, 0, 0, 1, 4, 3]


def test_a_recent_window_gives_the_links_of_the_whole_log(untangler):
    log = [replace(m, time=m.time + 600 * turn) for turn in range(100) for m in BUSY]
    start = len(log) - 12 - CONTEXT
    window = untangler.parents(log[start:])[CONTEXT:]
    assert [start + parent for parent in window] == untangler.parents(log)[-12:]


messages = st.builds(
    Message,
    author=st.sampled_from([None, "", "ana", "Ben Ito", "c"]),
    text=st.text(max_size=12) | st.sampled_from(["ana: yes", "@Ben why?", "c, hi", "\ud83d"]),
    time=st.none() | st.floats(-1e10, 1e10),
    system=st.booleans(),
)


@settings(max_examples=25)
@given(st.lists(messages, max_size=9), st.integers(0, 9))
def test_later_messages_never_change_earlier_links(untangler, log, cut):
    parents = untangler.parents(log)
    assert all(0 <= parent <= at for at, parent in enumerate(parents))
    assert untangler.parents(log[:cut]) == parents[:cut]


def test_dialogs_number_their_links_from_their_own_start():
    (first_positions, _), (positions, dialog) = split_dialogs(BUSY, BUSY_PARENTS)
    assert (first_positions, positions) == ([0, 2, 5], [1, 3, 4])
    assert [message.reply_to for message in dialog] == [(), (0,), (1,)]


def test_a_message_with_two_parents_joins_their_conversations():
    assert conversations(4, [(0, 2), (1, 2)]) == [[0, 1, 2], [3]]


LINKED = LinkedLog(BUSY, [(parent, at) for at, parent in enumerate(BUSY_PARENTS)])


@given(st.integers(0, 1000))
def test_a_slowed_log_keeps_who_answered_whom(seed):
    slow = slow_down(LINKED, np.random.default_rng(seed))

    def pairs(log):
        return {(log.messages[a].author, log.messages[b].author) for a, b in log.links}

    assert pairs(slow) <= pairs(LINKED)
    assert sorted(later for _, later in slow.links) == list(range(len(slow.messages)))
    assert all(earlier <= later for earlier, later in slow.links)


def test_a_trained_model_survives_saving(tmp_path):
    from labeling.dialogs.untangle.training import fit_untangler

    fit_untangler([LINKED], members=[(30, 0.1), (30, 0.5)]).save(tmp_path / "replies")
    assert Untangler.load(tmp_path / "replies").parents(BUSY) == BUSY_PARENTS
