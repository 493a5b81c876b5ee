import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bestmove import BestmoveError, best_move, find_game, load_network
from bestmove.games import all_games
from bestmove.games.catalogue import installed
from bestmove.games.interface.looks import draw
from bestmove.network.runtime import Network
from tests.onnx_models import untrained
from tests.oracles import solvable
from tests.own_games.conftest import SIX_BY_SIX
from tests.positions import SOLITAIRE, TRIANGLE
from tests.processes import serving


def drawn(*rows, more=""):
    return "\n".join(['title = "A board"', 'drawing = """', *rows, '"""', more])


def test_a_file_saved_on_windows_with_a_margin_is_the_same_board(site):
    site.board("plain.toml", SIX_BY_SIX)
    indented = SIX_BY_SIX.replace("\no", "\n    O").replace("\n", " \r\n").replace("any", "ANY")
    site.board("Windows.TOML", indented.encode("utf-8-sig"))
    site.board("._plain.toml", b"\0\5")
    plain, windows = find_game("plain"), find_game("windows")
    assert (site.faults(), plain.fingerprint) == ([], windows.fingerprint)
    assert (len(plain.cells), len(plain.jumps), len(plain.row_symmetries)) == (36, 96, 8)


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (drawn("oo.", "oxo"), "line 4: the drawing has 'x'"),
        (drawn("", "oo.", "\too"), r"line 5: the drawing has '\t'"),
        (drawn("oo.", "", "o"), "line 5: no jump touches a3"),
        (drawn("o o .", "o o o"), "line 3: no jump touches a1"),
        (drawn("ooo"), "line 2: no peg can jump"),
        (drawn("oo.."), "line 2: several holes start empty"),
        (drawn(*["oooooooo."] * 8), "line 10: a board has up to 64 holes"),
        (drawn("oo.", more='goal = "z9"'), "line 5: `goal` is `any` or a hole from a1 to c1"),
        (drawn("oo.", more="goal = 3"), "line 5: `goal` must be text"),
        (drawn("oo.", more='grid = "hex"'), "line 5: `grid` is square or triangular"),
        (drawn("oo.", more='gaol = "any"'), "line 5: 'gaol' is not one of the keys"),
        (drawn("oo.", more="goal = any"), "line 5"),
        ('drawing = """\noo.\n', "line 2, the last"),
        ('title = "a" "b"', "Expected newline or end of document"),
        ("", "it needs a `drawing`"),
        (drawn("oo.").encode("utf-16"), "line 1: it is not UTF-8"),
        ("#" * 20_000, "larger than 16 KiB"),
    ],
    ids=lambda each: each[:24] if isinstance(each, str) else "bytes",
)
def test_a_bad_file_is_named_with_its_line_and_the_cause(site, saved, cause):
    site.board("bad.toml", saved)
    [fault] = installed().faults
    assert (fault.cause[:8], cause in fault.cause, len(all_games())) == ("bad.toml", True, 9)


def test_what_a_stray_file_holds_is_not_shown_to_clients(site, tmp_path):
    site.board("secrets.toml", 'stripe_key = "a"')
    with serving(tmp_path, BESTMOVE_BOARDS=site.folder) as service:
        said = service.get("/readyz").text + service.get("/step?game=secrets&action=0").text
    assert ("secrets.toml" in said, "stripe_key" in said) == (True, False)


@pytest.mark.parametrize("grid", ["square", "triangular"])
def test_a_board_of_64_holes_is_searched_to_its_last_hole(site, grid):
    site.board("big.toml", drawn(*["o" * 8] * 7, "ooooooo.", more=f'grid = "{grid}"'))
    game = find_game("big")
    state = game.read([int(cell.name in ("e8", "g8", "d8")) for cell in game.cells])
    answer = best_move(Network(game, untrained(game)), state)
    assert game.write(game.replay(state, answer.line)) == "0" * 63 + "1"


def test_a_drawing_is_trained_pushed_and_solved(site, bestmove):
    site.board(
        "tri.toml",
        drawn("o", "oo", "ooo", "o.oo", "ooooo", more='grid = "triangular"\ngoal = "any"'),
    )
    bestmove("train", "tri", "--rounds=25", "--hidden=64,64", "--batch-size=256", "--no-grade")
    assert bestmove("models", "push", "tri", "tri.onnx", "--activate").exit_code == 0
    assert json.loads(bestmove("move", "tri", "start", "--json").stdout)["proven"] == "win"


@pytest.mark.parametrize("hole", ["d4", "d3", "d2", "d1", "c3", "c2", "c1"])
def test_english_solitaire_is_solved_from_each_kind_of_hole_back_to_it(hole):
    game = find_game("solitaire", goal=hole.upper())
    state = game.read([int(cell.name != hole) for cell in game.cells])
    line = best_move(load_network(game), state, budget=game.budget.max).line
    assert game.board(game.replay(state, line)) == [int(cell.name == hole) for cell in game.cells]


@given(st.integers(1, 2**15 - 1), st.sampled_from([cell.name for cell in TRIANGLE.cells]))
def test_proofs_hold_for_the_goal(state, goal):
    game = find_game(TRIANGLE.id, goal)
    for choice in best_move(Network(game, untrained(game)), state).ranking:
        won = solvable(game.apply(state, choice.action), game)
        assert choice.proven in (None, "win" if won else "loss")


def test_the_goal_is_part_of_a_request_and_of_its_cache_key(live):
    def ask(route, **goal):
        state = [int(cell.name in ("d2", "d3")) for cell in SOLITAIRE.cells]
        return live.post(route, json={"game": "solitaire", "state": state, **goal}).json()

    assert [ask("/best-move", **g)["name"] for g in ({}, {"goal": "d1"})] == ["d2-d4", "d3-d1"]
    outcomes = [ask("/step", action="d3-d1", goal=goal)["outcome"] for goal in ("d4", "d1", "any")]
    assert outcomes == ["stuck", "solved", "solved"]
    assert "no hole 'a1'" in ask("/valid-actions", goal="a1")["detail"]
    with pytest.raises(BestmoveError, match="Only solitaire"):
        find_game("chess", "d4")


@pytest.mark.parametrize(("rows", "columns"), [(2, 19), (12, 3), (6, 2), (1, 6), (6, 1)])
def test_what_the_command_draws_is_read_back(site, rows, columns):
    lines = ["o" * columns] * (rows - 1) + ["o" * (columns - 1) + "."]
    site.board("odd.toml", drawn(*lines))
    game = find_game("odd")
    assert game.read(draw(game, game.opening, marked=[0])) == game.opening
