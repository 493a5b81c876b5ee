import pytest

from bestmove import BestmoveError
from bestmove_registry.cards import MAX_CARD_BYTES, parse_card, read_card


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_card_saved_on_windows_reads_the_same(tmp_path, encoding):
    (tmp_path / "v1.2.json").write_bytes('{\r\n "name": "naïve"\r\n}\r\n'.encode(encoding))
    assert read_card(tmp_path / "v1.2.json") == {"name": "naïve"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"name": ', "not valid JSON"),
        ("version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
        ('{"name": "\\ud800"}', "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ('{"a": ' + "[" * 100 + "]" * 100 + "}", "nested more than 100"),
        ('{"a": 1, "a": 2}', "'a' twice"),
        ("[]", "must be a JSON object"),
        (" " * (MAX_CARD_BYTES + 1), "1 MiB"),
    ],
    ids=["cut", "pointer", "surrogate", "deep", "nested", "twice", "array", "large"],
)
def test_a_bad_card_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "model.json").write_text(text)
    with pytest.raises(BestmoveError, match=cause):
        read_card(tmp_path / "model.json")


def test_numbers_that_json_does_not_have_become_null():
    assert parse_card(b'{"loss": [NaN, -Infinity, 1e999, 0.5]}') == {"loss": [None] * 3 + [0.5]}
