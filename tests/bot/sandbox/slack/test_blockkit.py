import copy

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.sandbox import Refusal, validate_blocks, validate_view
from bot.sandbox.slack.blockkit import parts_of, validate_suggestions
from tests.bot.sandbox.slack.bolt import (
    actions,
    button,
    control,
    field,
    modal,
    option,
    plain,
    section,
)
from tests.bot.sandbox.slack.showcase import FORM, home


def names(count):
    return [str(number) for number in range(count)]


def menu(kind, count=0, **more):
    return [actions(control(kind, "a", *names(count), **more))]


LIMITS = {
    "blocks": (50, lambda n: [{"type": "divider"}] * n),
    "section text": (3000, lambda n: [section("x" * n)]),
    "section emoji": (1500, lambda n: [section("😀" * n)]),
    "button emoji": (37, lambda n: [actions(button("😀" * n, "a"))]),
    "fields": (10, lambda n: [{"type": "section", "fields": [plain("x")] * n}]),
    "field text": (2000, lambda n: [{"type": "section", "fields": [plain("x" * n)]}]),
    "header": (150, lambda n: [{"type": "header", "text": plain("x" * n)}]),
    "actions": (25, lambda n: [actions(*(button("x", name) for name in names(n)))]),
    "context": (10, lambda n: [{"type": "context", "elements": [plain("x")] * n}]),
    "button text": (75, lambda n: [actions(button("x" * n, "a"))]),
    "button value": (2000, lambda n: [actions(button("x", "a", value="x" * n))]),
    "action id": (255, lambda n: [actions(button("x", "a" * n))]),
    "block id": (255, lambda n: [section("x", block_id="b" * n)]),
    "select": (100, lambda n: menu("static_select", n)),
    "checkboxes": (10, lambda n: menu("checkboxes", n)),
    "radio buttons": (10, lambda n: menu("radio_buttons", n)),
    "overflow": (5, lambda n: menu("overflow", n)),
    "option text": (75, lambda n: menu("static_select", options=[option("x" * n)])),
    "option value": (
        150,
        lambda n: menu("static_select", options=[option("x") | {"value": "x" * n}]),
    ),
}
VIEW_LIMITS = {
    "blocks": (100, lambda n: modal(*[{"type": "divider"}] * n)),
    "title": (24, lambda n: modal(title="x" * n)),
    "submit": (24, lambda n: modal(submit=plain("x" * n))),
    "metadata": (3000, lambda n: modal(private_metadata="x" * n)),
}


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_on_messages_is_exact(name):
    most, build = LIMITS[name]
    validate_blocks(build(most))
    with pytest.raises(Refusal, match="invalid_blocks"):
        validate_blocks(build(most + 1))


@pytest.mark.parametrize("name", VIEW_LIMITS)
def test_a_limit_on_views_is_exact(name):
    most, build = VIEW_LIMITS[name]
    validate_view(build(most))
    with pytest.raises(Refusal, match="invalid_arguments"):
        validate_view(build(most + 1))


@pytest.mark.parametrize(
    ("blocks", "detail"),
    [
        ([section("ok"), section("")], "json-pointer:/blocks/1/text/text]"),
        ([{"type": "section"}], "either `text` or `fields`"),
        ([{"type": "table"}], "json-pointer:/blocks/0]"),
        ([section("x", colour="red")], "json-pointer:/blocks/0/colour]"),
        ([section("x", accessory=None)], "accessory must be left out"),
        ([{"type": "header", "text": {"type": "mrkdwn", "text": "x"}}], "plain_text"),
        ([section("x", block_id="b")] * 2, 'block_id "b" already exists'),
        ([actions(button("x", "a"), button("y", "a"))], 'action_id "a" already exists'),
        ([actions()], "/blocks/0/elements]"),
        ([actions(button("x", "a", value=7))], "/blocks/0/elements/0/value]"),
        (menu("plain_text_input"), "/blocks/0/elements/0]"),
        (menu("static_select"), "exactly one of `options`"),
        (menu("static_select", 2, initial_option=option("7")), "initial option"),
        (menu("checkboxes", 2, initial_options=[option("0") | {"text": plain("x")}]), "initial"),
        (menu("checkboxes", 2, initial_options=[]), "/initial_options]"),
        ([{"type": "image", "alt_text": "x"}], "`image_url` and `slack_file`"),
    ],
)
def test_a_fault_of_structure_is_named_with_its_place(blocks, detail):
    with pytest.raises(Refusal) as caught:
        validate_blocks(blocks)
    assert detail in str(caught.value)


def test_a_modal_with_an_input_needs_submit():
    view = modal(field("Name", control("plain_text_input", "name")))
    del view["submit"]
    with pytest.raises(Refusal, match="must define `submit`"):
        validate_view(view)


def test_a_view_within_every_other_limit_can_still_be_too_large():
    with pytest.raises(Refusal, match="view_too_large"):
        validate_view(modal(*[section("x" * 3000)] * 100))


def test_a_search_is_answered_with_at_most_100_options():
    validate_suggestions({"options": [option(name) for name in names(100)]})
    with pytest.raises(Refusal, match="at most 100"):
        validate_suggestions({"options": [option(name) for name in names(101)]})


@given(st.sampled_from([FORM, home("F12345678")]), st.data())
def test_a_field_of_the_wrong_type_anywhere_is_a_refusal(view, data):
    validate_view(view)
    view = copy.deepcopy(view)
    part = data.draw(st.sampled_from(list(parts_of(view))))
    part[data.draw(st.sampled_from(sorted(part)))] = data.draw(
        st.sampled_from([None, 1.5, [[]], {"type": []}, [{"type": "section", "text": 3}]])
    )
    with pytest.raises(Refusal):
        validate_view(view)
