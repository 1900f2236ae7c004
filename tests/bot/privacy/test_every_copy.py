import logging
import tarfile

import pytest

from bot import jobs, logs
from bot.jobs.runner import run_now
from bot.training.data import read_training
from bot.workspace import Workspace
from labeling.text.edits import words_taken_out
from storage.db import answers, chat, spot_checks
from tests.bot.helpdesk import steps
from tests.bot.privacy.test_forgetting import approve, bot, purge, traces_of  # noqa: F401
from tests.bot.reports.steps import BUG
from tests.bot.search.test_search import searched
from tests.bot.spot_checking import review
from tests.support import autolf
from tests.tracker_store import empty_store, save, user

# ruff: noqa: F811


class AllRefunds(dict):
    def __missing__(self, text):
        return "refund"


def test_no_byte_stays_of_what_came_by_any_way_and_went_through_every_feature(
    make_bot, slack, tmp_path, monkeypatch
):
    member, channel = slack.member, slack.general
    bot = make_bot(threshold=0.7, slack={"channels": [channel.id]}, reports={"quiet_minutes": 0})
    monkeypatch.chdir(bot.workspace.folder)
    answers.put(bot.db, "refund", "Five days.", bot.maintainer.id)
    chat.watch(bot.db, channel.id, bot.maintainer.id, since=0)

    steps.hand_over(bot, "is there a shed for a qhandover bicycle")
    steps.reply(
        bot, bot.maintainer, bot.maintainer.wait_message("qhandover"), "In the qreply yard."
    )
    member.say(member.dm, "please refund my qdirect order")
    member.say(channel, "can I get a refund for the qchannel fee")
    member.say(channel, BUG.replace("zephyrine", "qdraft"))
    rows = "".join(f"reimburse the qimport bill of week {n},{member.id}\n" for n in range(12))
    (tmp_path / "log.csv").write_text(f"text,User\n{rows}good evening to you,UOTHER\n")
    monkeypatch.setattr(spot_checks, "LEAST_TRAFFIC", 10)
    store = empty_store(f"sqlite:///{tmp_path}/rasa.db")
    save(store, member.id, user("give me my qtracker money back"))
    for source in (tmp_path / "log.csv", store.url):
        assert autolf("import", source).exit_code == 0
    bot.work()
    searched(bot, "qdirect")
    bot.db.write("DELETE FROM groups")
    review(bot, 10, AllRefunds())
    approve(bot, ["please refund my qdirect order"])
    for job in (jobs.Retrain(), jobs.Discover(), jobs.Audit(), jobs.Propose(), jobs.Summary()):
        run_now(bot.workspace, job)
    archive = autolf("backup").stdout.strip()
    planted = ["qhandover", "qreply", "qdirect", "qchannel", "qdraft", "qimport", "qtracker"]
    assert all(archive in traces_of(bot, word) for word in planted)
    for table in ("drafts", "spot_draws", "handovers", "people_replies", "text_words"):
        assert bot.db.value(f"SELECT count(*) FROM {table}"), table

    purge(bot)
    assert {word: traces_of(bot, word) for word in planted} == {word: set() for word in planted}
    assert "0 messages logged" in autolf("import", tmp_path / "log.csv").stdout
    assert logged_in(restore(bot.workspace.folder / archive, tmp_path)) == ["good evening to you"]


def restore(archive, tmp_path):
    with tarfile.open(archive) as packed:
        packed.extractall(tmp_path / "restored", filter="data")
    return Workspace(tmp_path / "restored")


def logged_in(workspace):
    return workspace.db.column("SELECT text FROM queries")


def test_a_restore_from_elsewhere_repeats_later_purges_and_deletions(bot, slack, tmp_path):
    slack.member.say(slack.member.dm, "purged later")
    sent = [bot.maintainer.say(bot.maintainer.dm, text) for text in ("deleted later", "stays")]
    (tmp_path / "safe").mkdir()
    archive = autolf("backup", tmp_path / "safe").stdout.strip()
    bot.maintainer.delete(sent[0])
    assert archive in purge(bot)
    for record in bot.workspace.state.glob("*.erased-*.json"):
        record.unlink()  # the workspace is lost
    assert logged_in(restore(archive, tmp_path)) == ["stays"]


def test_a_secret_that_is_edited_out_leaves_the_example_and_the_backup(bot, slack):
    said = ["refund my order, I log in with zorblat", "refund my oder of tea"]
    secret, typo = (slack.member.say(slack.member.dm, text) for text in said)
    approve(bot, said)
    autolf("backup")
    slack.member.edit(typo, "refund my order of tea")
    slack.member.edit(secret, "refund my order, I log in with zorblat!")
    slack.member.edit(secret, "refund my order")
    assert jobs.Forget.is_requested(bot.db)
    run_now(bot.workspace, jobs.Forget())
    assert traces_of(bot, "zorblat") == set()
    assert said[1] in [example.text for example in read_training(bot.workspace).data.examples]


@pytest.mark.parametrize(
    ("before", "after", "out"),
    [
        ("cancel my oder", "Cancel my order, please", set()),
        ("use hunter22 here", "use hunter2 here", {"hunter22"}),
        ("ask Mira about it", "ask about it", {"mira"}),
        ("我的密码是芝麻开门请帮我", "我的密码是请帮我", {"我的密码是芝麻开门请帮我"}),
    ],
)
def test_mended_spelling_takes_no_word_out(before, after, out):
    assert words_taken_out(before, after) == out


def test_an_edit_after_unwatching_is_not_read_but_takes_the_old_words_out(bot, slack):
    chat.watch(bot.db, slack.general.id, bot.maintainer.id, since=0)
    grown, cut = (slack.member.say(slack.general, text) for text in ("it crashes", "key zorblat"))
    chat.unwatch(bot.db, slack.general.id)
    slack.member.edit(grown, "it crashes with new words")
    slack.member.edit(cut, "key gone")
    assert bot.db.column("SELECT text FROM chat ORDER BY id") == ["it crashes", None]


def test_a_member_is_not_told_of_files_that_hold_nothing_of_theirs(bot, slack):
    slack.member.say(slack.member.dm, "refund my tea")
    approve(bot, ["refund my tea"])
    slack.member.open_home()
    slack.member.wait_home("holds 1 message").press("Forget my messages")
    told = slack.member.wait_home("Erased 1 message").text
    assert "1 training example. The bot's model is trained again without them." in told
    assert "maintainers are asked" not in told


def test_a_purge_says_what_it_did_with_no_encoder_and_a_damaged_backup(bot, slack, monkeypatch):
    slack.member.say(slack.member.dm, "refund my zorblat")
    approve(bot, ["refund my zorblat"])
    damaged = bot.workspace.folder / "autolf.db.20270101-000000.tar.gz"
    damaged.write_text("half")
    monkeypatch.setattr("labeling.encoder.load_encoder", lambda *_: (damaged / "x").read_bytes())
    printed = purge(bot)
    assert "Erased 1 message and 1 approved example" in printed and str(damaged) in printed


def test_the_log_says_where_an_error_arose_but_not_the_words_that_it_quotes():
    text = "my zorblat"
    try:
        try:
            int(text)
        except ValueError as error:
            raise KeyError(text) from error
    except KeyError as error:
        about = (KeyError, error, error.__traceback__)
        record = logging.makeLogRecord({"msg": f"Failed: {error}", "exc_info": about})
    line = logs._Redacting().format(record)
    assert "zorblat" not in line
    assert "ValueError" in line and "int(text)" in line
