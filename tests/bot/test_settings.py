"""No setting is read as something that it does not say."""

import tomllib
from datetime import time
from pathlib import Path

import pytest

from bot.config import parse_config
from labeling.errors import InputError


def read(text):
    return parse_config(tomllib.loads(text), "autolf.toml")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *(
            (f"schedule.retrain_time = {value}", 'retrain_time: .* such as "15:00"')
            for value in ("15", "15.30", '"15"', '"3:00 pm"', '"03:00+02:00"', '"24:00"', "true")
        ),
        ("schedule.summary_time = 9", "summary_time"),
        ("threshold = true", "threshold needs a number"),
        ("privacy.keep_days = true", "keep_days needs a number"),
        ("labeler.settings.sure = true", "sure cannot be true or false"),
        ('train = "a"\nrasa.gate_folds = true', "gate_folds needs a number"),
        ('train = "a"\nrasa.sever = "x"', "did you mean server"),
        ('train = ""', "train is empty"),
        ('train = "a"\nrasa.models = ""', "models is empty"),
        (r'privacy.mask = ["\bsecret\b"]', "mask has a backslash .* single quotes"),
        (r'train = "data\new.csv"', "train has a backslash"),
        ('health.listen = "127.0.0.1:9000/health"', "needs a host and a port"),
        ('tracker = {repository = "a/b", api_url = ""}', "api_url: must start with http"),
        ('tracker.repository = "https://git.example/a/b"', "owner/name"),
        ('slack.command = "HR bot"', "as in /hr"),
    ],
)
def test_a_setting_that_would_be_misread_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize("value", ['"9:30"', '"09:30"', '"09:30:00"', "09:30:00"])
def test_a_time_is_read_as_people_write_it(value):
    assert read(f"schedule.retrain_time = {value}").schedule.retrain_time == time(9, 30)


def test_a_tilde_is_the_home_folder_and_single_quotes_keep_backslashes():
    config = read("train = '~/bot'\nrasa.models = '~/models'\nprivacy.mask = ['\\bEMP\\d+']")
    assert (config.train, config.rasa.models) == (Path.home() / "bot", Path.home() / "models")
    assert config.privacy.mask == (r"\bEMP\d+",)


def test_a_second_assistant_leaves_the_usual_health_port_to_the_first():
    second = 'slack.command = "/hr"\n'
    assert (read("").health_address, read(second).health_address) == ("127.0.0.1:9465", "")
    assert read(second + 'health.listen = "127.0.0.1:9466"').health_address == "127.0.0.1:9466"
