from labeling import progress
from labeling.progress import track


def test_only_the_outermost_work_reports_and_only_on_standard_error(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", -1)
    assert [b for a in track(["ab", "c"], "Outer") for b in track(a, "Inner")] == ["a", "b", "c"]
    assert list(track(iter("d"), "Next")) == ["d"]
    assert capsys.readouterr() == ("", "Outer: 1 of 2\nOuter: 2 of 2\nNext: 1\n")
