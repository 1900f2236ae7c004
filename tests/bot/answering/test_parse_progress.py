from bot.answering import parse
from labeling import progress
from storage.db import predictions
from tests.bot.curating import log


def test_progress_stays_within_its_total_while_messages_arrive(bot, monkeypatch, capsys):
    late = ["hello friend", "lock my card"]
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", -1)
    monkeypatch.setattr(parse, "relay", lambda *_: late and log(bot, [late.pop()]))
    log(bot, ["refund my order"])
    capsys.readouterr()
    bot.run("parse")
    lines = capsys.readouterr().err.splitlines()
    assert [line for line in lines if line.startswith("Parsing")] == ["Parsing: 1 of 1"]
    assert not late
    assert predictions.count_unparsed(bot.db) == 0
