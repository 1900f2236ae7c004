from datetime import UTC, datetime

import pytest

from storage.formats.dates import readings_of, seconds_of


@pytest.mark.parametrize(
    "day",
    [
        *("2026-10-03", "2026/10/3", "03.10.2026", "3 Oct 2026", "October 3, 2026", "Oct 03 2026"),
        *("03-Oct-2026", "03/Oct/26", "Sat, 03 Oct 2026", "Saturday, October 3, 2026"),
    ],
)
@pytest.mark.parametrize(
    ("clock", "time"),
    [
        ("", ()),
        (" 9:05", (9, 5)),
        (", 21:05:07", (21, 5, 7)),
        (" 9:05\u202fPM", (21, 5)),
        (" at 9:05pm", (21, 5)),
        (" 09:05:07.250 UTC", (9, 5, 7, 250_000)),
        (" 10:05:07 +0100", (9, 5, 7)),
    ],
)
def test_a_date_that_can_mean_one_day_only_is_read(day, clock, time):
    assert seconds_of(day + clock) == datetime(2026, 10, 3, *time, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "written",
    [
        *("03/10/2026", "3.10.26", "31.02.2026", "3 Oct 2026 9:05 PST", "9:05", "Oct 3", "", "nan"),
        *("2026-10-03 09.30", "2026-10-03+02:00", "10.23.2026"),
    ],
)
def test_any_other_is_not_guessed(written):
    assert seconds_of(written) is None


def test_numbers_alone_are_read_both_ways():
    march, october = (datetime(2026, *day, tzinfo=UTC).timestamp() for day in ((3, 10), (10, 3)))
    assert readings_of("03/10/2026") == (october, march)
    assert readings_of("10-13-2026") == (None, october + 10 * 24 * 3600)
