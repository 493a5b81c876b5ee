import json

import pytest

GAME = '[White "M\u00fcller"]\n\n1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 {h\u00e9las} 4. Qxf7# 1-0\n'


def test_a_file_gives_the_same_review_however_it_was_saved(bestmove, tmp_path):
    outputs = set()
    for encoding, newline in (("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("latin-1", "\r")):
        (tmp_path / "a.pgn").write_text(GAME, encoding, newline=newline)
        outputs.add(bestmove("review", "chess", "a.pgn", "--budget", "3000").stdout)
    [output] = outputs
    assert output.startswith("The game turned at ply 6, where black played Nf6 and not ")
    assert output.splitlines()[8].split()[:5] == ["6", "black", "Nf6", "loss", "blunder"]
    assert "Black: blunder 1," in output


def test_one_of_several_games_is_picked_by_its_number(bestmove, tmp_path):
    (tmp_path / "a.pdn").write_text("1. 11-15 23-19 *\n\n1. 9-14 *\n")
    words = ("review", "checkers", "a.pdn", "--budget", "99")
    for wrong in ((), ("--number", "3")):
        assert "holds 2 games. Pick one with --number" in bestmove(*words, *wrong).stderr
    moves = json.loads(bestmove(*words, "--number", "2", "--json").stdout)["moves"]
    assert [each["name"] for each in moves] == ["9-14"]


def test_a_faulty_game_blocks_only_itself(bestmove, tmp_path):
    (tmp_path / "a.pgn").write_text(f"{GAME.replace('}', '')}\n{GAME}")
    faulty, whole = (
        bestmove("review", "chess", "a.pgn", "--budget=0", "--number", n) for n in "12"
    )
    assert ("Line 3 of the moves" in faulty.stderr, whole.exit_code) == (True, 0)


def test_in_solitaire_it_names_the_move_that_lost(bestmove, tmp_path):
    (tmp_path / "moves").write_text('[{"from": "d3", "to": "d1"}]')
    cross = "000010001110000010000001000000000"
    run = bestmove("review", "solitaire", "moves", "--state", cross)
    assert "Move 1, d3-d1, lost the game." in run.stdout


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (GAME.encode("utf-16"), "Save it as UTF-8"),
        (b"", "holds no moves"),
        (b"[1.5]", "not written like a chess move"),
        (b"[null, [1]]", "not written like a chess move"),
        (b"e4 " * 2_000_000, "Split it"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_game_is_refused_with_the_cause(bestmove, tmp_path, saved, cause):
    (tmp_path / "a.pgn").write_bytes(saved)
    run = bestmove("review", "chess", "a.pgn")
    assert (run.exit_code, cause in run.stderr) == (1, True)
