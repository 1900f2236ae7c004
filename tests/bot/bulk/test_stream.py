from itertools import count, islice
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from bot.bulk import stream
from bot.bulk.stream import Workers, label_stream


def shouting(asked, ahead=2):
    def start(texts):
        asked.extend(texts)
        return lambda: [text.upper() for text in texts]

    return Workers(start, ahead)


@given(st.lists(st.sampled_from(["", *"abcdef"])), st.integers(1, 2000), st.integers(0, 4000))
def test_every_text_comes_once_and_in_order_whatever_is_forgotten(texts, partition, remembered):
    with patch.multiple(stream, _PARTITION_SIZE=partition, _REMEMBERED_SIZE=remembered):
        assert list(label_stream(texts, shouting([]))) == [(text, text.upper()) for text in texts]


def test_a_repeat_in_a_later_partition_is_not_labelled_again():
    asked = []
    assert len(list(label_stream(["a", "b"] * 10_000, shouting(asked)))) == 20_000
    assert asked == ["a", "b"]


def test_an_endless_pool_is_read_only_a_few_partitions_ahead():
    asked = []
    assert len(list(islice(label_stream(map(str, count()), shouting(asked)), 10))) == 10
    assert len(asked) < 10_000
