"""A document that is read in pieces gives what it would give if it were parsed whole."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import logs
from vitascope._formats.common import document
from vitascope._formats.common.document import Document, LongList
from vitascope._formats.reading import read_logs
from vitascope._io import files

PATHS = {"a": {}, "b": {"a": {}}}
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text('a"\\\n点😀', max_size=60),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("abc"), inner),
)
TEXTS = st.builds(
    json.dumps,
    st.dictionaries(st.sampled_from("abc"), VALUES),
    indent=st.sampled_from([None, 1]),
    ensure_ascii=st.booleans(),
)


@pytest.fixture
def in_small_pieces(monkeypatch):
    monkeypatch.setattr(document, "_READ_AHEAD", 1)


def plain(value):
    if isinstance(value, dict):
        return {key: plain(part) for key, part in value.items()}
    return [*map(plain, value)] if isinstance(value, list | LongList) else value


def pieces_of(text, size):
    return Document(text[at : at + size] for at in range(0, len(text), size))


@given(text=TEXTS, size=st.integers(1, 50))
def test_the_value_is_the_same(in_small_pieces, text, size):
    reader = pieces_of(text, size)
    assert plain(reader.record(PATHS)) == json.loads(text)
    assert (reader.peek(), reader.line) == ("", 1 + text.count("\n"))


@given(text=TEXTS, size=st.integers(1, 50), data=st.data())
def test_a_mistake_is_found_at_the_same_place(in_small_pieces, text, size, data):
    at = data.draw(st.integers(0, len(text) - 1))
    text = text[:at] + data.draw(st.sampled_from(["", "\0" + text[at:]]))
    with pytest.raises(json.JSONDecodeError) as whole:
        json.loads(text)
    reader = pieces_of(text, size)
    with pytest.raises(ValueError, match=f"not JSON at column {whole.value.colno}:"):
        reader.record(PATHS)
    assert reader.line == whole.value.lineno


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16"])
def test_no_character_is_cut_between_the_pieces_of_a_line(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(files, "_PIECE_CHARACTERS", 199)
    said = [f"{'我的订单到哪里了' * (n % 9)}请问，第{n}号订单呢？" for n in range(60)]
    said.append("我的订单到哪里了，😀乗" * 10_000)
    text = json.dumps([logs.chat(*each) for each in enumerate(said)], ensure_ascii=False)
    (tmp_path / "log").write_bytes(text.encode(encoding))
    trials = read_logs([tmp_path / "log"], encoding).submission.imported
    assert [trial.trajectory.steps[0].text for trial in trials] == said
