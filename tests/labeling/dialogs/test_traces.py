import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from labeling.dialogs.traces import with_short_pastes
from labeling.text.sentences import split_sentences


def library(count):
    return [f"\tat org.springframework.web.Filter{n}.run(Filter.java:{n})" for n in range(count)]


JAVA = [
    "java.lang.IllegalStateException: export failed",
    *library(60),
    "\tat com.shop.Export.run(Export.java:12)",
    *library(60),
    "Caused by: java.sql.SQLException: pool is empty",
    "\tat com.shop.Db.open(Db.java:7)",
    *library(60),
]
PYTHON = [
    "Traceback (most recent call last):",
    *(f'  File "/app/step{n}.py", line {n}, in run\n    step{n + 1}()' for n in range(60)),
    *(f'  File "/site-packages/lib{n}.py", line 1, in get\n    get{n}()' for n in range(60)),
    "KeyError: 'customer'",
]
LOG = [f"12:00:{n} INFO copied part {n}" for n in range(200)]


@pytest.mark.parametrize("fence", ["```", ""])
@pytest.mark.parametrize(
    ("lines", "telling"),
    [
        (JAVA, [JAVA[0], JAVA[61], JAVA[122], JAVA[123]]),
        (PYTHON, [PYTHON[0], PYTHON[60], PYTHON[-1]]),
    ],
)
def test_a_long_trace_keeps_its_telling_lines(lines, telling, fence):
    text = "\n".join(["I get this:", fence + "\n".join(lines) + fence, "Any idea?"])
    trace, question = split_sentences(with_short_pastes(text))
    assert question == "Any idea?"
    assert len(trace) < 1_700
    assert "lines left out]" in trace
    places = [trace.index(line) for line in telling]
    assert places == sorted(places)


def test_a_long_log_keeps_its_ends_and_its_errors():
    lines = [*LOG[:99], "12:01 ERROR disk is full", *LOG[99:]]
    kept = with_short_pastes("```" + "\n".join(lines) + "```").split("\n")
    assert {lines[0], lines[99], lines[-1]} <= set(kept)


def test_prose_and_short_pastes_stay_as_they_are():
    text = "it fails\nat noon (or so)\nat 10:30\nError: none\n```a\n\nb```"
    assert with_short_pastes(text) == text


@settings(max_examples=40)
@given(st.lists(st.sampled_from([*JAVA[120:126], *PYTHON[:2], "", "x" * 900]), max_size=60))
def test_every_paste_fits_a_part(lines):
    assert len(with_short_pastes("```" + "\n".join(lines) + "```")) < 1_800
