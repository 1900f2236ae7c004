from datetime import UTC, datetime

import pytest

from storage.formats.dates import seconds_of


@pytest.mark.parametrize(
    "day", ["2026-10-03", "2026/10/3", "03.10.2026", "3 Oct 2026", "October 3, 2026", "Oct 03 2026"]
)
@pytest.mark.parametrize(
    ("clock", "time"),
    [("", ()), (" 9:05", (9, 5)), (", 21:05:07", (21, 5, 7)), (" 9:05\u202fPM", (21, 5))],
)
def test_a_date_that_can_mean_one_day_only_is_read(day, clock, time):
    assert seconds_of(day + clock) == datetime(2026, 10, 3, *time, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "written", ["03/10/2026", "3.10.26", "31.02.2026", "3 Oct 2026 9:05 PST", "9:05", "Oct 3", ""]
)
def test_any_other_is_not_guessed(written):
    assert seconds_of(written) is None
