import hashlib
import json
import re
import sys
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

from bestmove import BestmoveError, best_move, check_game, find_game
from bestmove.games import all_games
from bestmove.games.catalogue import installed
from bestmove.grading.exams import questions, write_exam
from bestmove.grading.grades import grade
from bestmove.grading.making.forward import make_exam
from bestmove.matches.play import PlayedMove, play_game
from bestmove.network.runtime import Network
from bestmove_registry.gate import Gate
from tests.databases import open_registry, sql
from tests.onnx_models import linear, untrained
from tests.own_games.conftest import STONES
from tests.processes import eventually, free_port, redis_server, serving


def test_a_package_that_fails_is_named_and_the_others_are_served(site, tmp_path):
    site.package("good", STONES)
    site.package("broken", "raise RuntimeError('password=hunter2')")
    site.package("quitter", "raise SystemExit")
    rare = STONES.replace(
        "return state[0] - action,", "return state[0] - action + 0 // (state != (7, 'first')),"
    )
    site.package("rare", rare.replace('"stones"', '"rare"'))
    site.package("stranger", "Stones = 3")
    log = tmp_path / "log"
    with log.open("w") as file, serving(tmp_path, stderr=file) as service:
        ready = service.get("/readyz")
        assert (ready.status_code, "hunter2" in ready.text) == (200, False)
        assert [each.split()[4] for each in ready.json()["faults"]] == [
            "broken",
            "quitter",
            "rare",
            "stranger",
        ]
        assert service.get("/step?game=stones&action=3").json()["state"] == "ooooooo... second"
        refusal = service.get("/best-move?game=stones").json()
        assert (refusal["status"], refusal["code"]) == (404, "unknown_model")
        assert "`bestmove train stones" in refusal["detail"]
        assert service.get("/models").json()["games"][-1]["versions"] == []
    assert "hunter2" in log.read_text()


def test_two_games_with_one_id_are_both_named(site):
    site.package("one", STONES)
    site.package("two", STONES.replace('id = "stones"', 'id = "sto-nes"'))
    site.package("three", STONES.replace('id = "stones"', 'id = "chess"'))
    assert (len(all_games()), find_game("chess").built_in) == (9, True)
    assert re.search("built-in = .* and .*three = ", site.faults()[1])
    with pytest.raises(BestmoveError, match=r"one = one:.* and .*two = two:"):
        find_game("stones")


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        ("(1, 2, 3)", "(3, 2, 1)", r"sorted.*\[3, 2, 1\]"),
        ("action, self.other(state[1])", "action, state[1]", "both players a move"),
        ('(10, "first")', '[10, "first"]', "hashable"),
        ("None if state[0] else", "None if state[0] > 1 else", "empty once there is an `outcome`"),
        ('"stone": "o"', '"stone": "."', "character of its own"),
        ("        return state\n", "        return self.opening\n", "second"),
        ('"stone": "o"', '"stone": "o", 0: "x"', "only one mark is empty"),
        ('    title = "Ten stones"\n', "", "needs `title`"),
    ],
)
def test_the_suite_names_the_rule_that_a_game_breaks(old, new, rule):
    assert old in STONES
    exec(STONES.replace(old, new), scope := {})
    with pytest.raises(BestmoveError, match=rule):
        check_game(scope["Stones"]())


def test_the_guides_game_goes_from_rules_to_a_served_model_and_a_change_of_rules_is_noticed(
    site, bestmove, tmp_path
):
    site.package("stones", STONES)
    (tmp_path / "noise.onnx").write_bytes(untrained(find_game("stones")))
    assert bestmove("models", "push", "stones", "noise.onnx", "--activate").exit_code == 3
    assert "reached its goal" in bestmove("train", "stones", "--rounds=100", "--no-grade").stdout
    assert bestmove("models", "push", "stones", "stones.onnx", "--activate").exit_code == 0
    assert (
        json.loads(bestmove("move", "stones", "start", "--budget=0", "--json").stdout)["action"]
        == 2
    )
    assert bestmove("backup", "copy").exit_code == 0
    assert "overwrites nothing" in bestmove("restore", "copy").stderr

    site.package("stones", STONES.replace("(1, 2, 3)", "(1, 2)  "))
    with serving(tmp_path) as service:
        for query in ("", "&model=2"):
            assert "other rules" in service.get(f"/best-move?game=stones{query}").json()["detail"]
        eventually(lambda: "other rules" in service.get("/readyz").json()["faults"][0])
    forced = bestmove("models", "activate", "stones", "1", "--force", "--reason=anyway")
    assert (forced.exit_code, "have changed" in forced.stderr) == (3, True)
    assert "other rules" in bestmove("evaluate", "stones", "stones.onnx").stderr

    site.package("stones", f"# Only a comment is new.\n{STONES}")
    assert bestmove("move", "stones", "start").exit_code == 0


def test_redis_gives_no_answer_from_before_a_change_that_the_fingerprint_misses(site, tmp_path):
    """No game from the opening has ten stones with the second player to move."""
    site.package("stones", STONES)
    game, registry = find_game("stones"), open_registry(tmp_path / "registry.sqlite")
    registry.push(game, untrained(game), {})
    registry.switch(game, "active", 1, force=True, reason="any model proves so small a game")
    asked, actions = {"game": "stones", "state": "oooooooooo second"}, []
    rare = STONES.replace("in (1, 2, 3)", 'in ((1,) if state == (10, "second") else (1, 2, 3))')
    with redis_server(tmp_path, free_port()) as redis:
        for source in (STONES, rare):
            site.package("stones", source)
            assert find_game("stones").fingerprint == game.fingerprint
            with serving(tmp_path, BESTMOVE_REDIS_URL=redis.url) as service:
                eventually(lambda: service.get("/readyz").json()["redis"] == "up")
                actions.append(service.get("/best-move", params=asked).json()["action"])
    assert actions == [2, 1]


def test_a_later_grade_uses_the_exam_that_the_registry_keeps(site, tmp_path):
    site.package("stones", STONES)
    game, registry = find_game("stones"), open_registry(tmp_path / "registry.sqlite")
    assert registry.push(game, untrained(game), {})[0].grade["positions"] == 18
    shorter = write_exam(game, questions(game)[:5])
    sql(tmp_path / "registry.sqlite", "UPDATE exams SET questions = :text", text=shorter)
    assert registry.push(game, linear([0] * game.features), {})[0].grade["positions"] == 5


@pytest.mark.parametrize(("lost", "reasons"), [(-1, []), (0, ["wrong_scale"])])
def test_a_scale_is_judged_rightly_where_nearly_every_position_is_won(site, lost, reasons):
    many = STONES.replace("(1, 2, 3)", "range(1, 60)").replace("range(10)", "range(80)")
    site.package(
        "stones", many.replace("(10", "(80").replace("at(0, column)", "at(*divmod(column, 10))")
    )
    perfect = SimpleNamespace(
        game=(game := find_game("stones")),
        dense=None,
        evaluate=lambda states: np.array([1.0 if left % 60 else lost for left, _ in states]),
    )
    verdict = Gate(game, None, [], []).judge("sha256:0", grade(perfect))
    assert [each["code"] for each in verdict["reasons"]] == reasons


@pytest.fixture
def connect_four(site, example):
    site.use(example)
    return find_game("connect-four")


def test_the_example_keeps_the_contract_and_reads_boards_as_they_are_kept(connect_four):
    game = connect_four
    check_game(game, games=10)
    state = game.replay(game.opening, "d d e")
    rows = ["......."] * 4 + ["...Y...", "...RR.."]
    numbers = [[".RY".index(glyph) for glyph in row] for row in rows]
    assert game.read("\r\n".join(rows)) == game.read(game.board(state), "Yellow") == state
    assert game.read(numbers, marks={"empty": 0, "red": 1, "yellow": 2}) == state
    with pytest.raises(BestmoveError, match="only separators"):
        game.read("/".join(["|" * 8] * 6))
    assert game.read("_" * 42) == game.opening
    with pytest.raises(BestmoveError, match="yellow's turn"):
        game.read(rows, "red")


def test_an_exam_from_the_rules_never_changes_and_has_every_stage(connect_four, monkeypatch):
    """Training makes it afresh, to keep clear of the one that a registry has kept."""
    monkeypatch.setattr("bestmove.grading.making.forward.QUESTIONS", 30)
    exam = make_exam(connect_four)
    discs = sorted(42 - question.state.discs.count(None) for question in exam)
    assert (discs[1] < 14, discs[-2] > 28) == (True, True)
    assert connect_four.fingerprint == "377b6bf70cff1027"
    assert (
        hashlib.sha256(write_exam(connect_four, exam).encode()).hexdigest()[:12] == "2246c72403f6"
    )


def test_a_game_in_which_nothing_can_be_proven_is_graded_by_its_outputs_alone(site, monkeypatch):
    monkeypatch.setattr("bestmove.grading.making.forward.MICROSECONDS", 0)
    monkeypatch.setattr("bestmove.grading.making.forward.LEAST_WORK", 3000)
    drawn = STONES.replace("else self.other(state[1])", 'else "draw"')
    site.package("stones", drawn.replace("    glyphs", "    small = False\n    glyphs"))
    found = grade(Network(game := find_game("stones"), untrained(game)))
    assert (found["positions"], found["score"], found["floor"]) == (0, 0, 0)
    assert found["outputs"][0] < found["outputs"][1]


def test_no_level_but_easy_allows_a_win_in_one_at_any_budget(connect_four):
    game, network = connect_four, Network(connect_four, untrained(connect_four))
    state = game.replay(game.opening, "a g a g a")
    for level, budget, seed in product(["medium", "hard", "best"], [1, 9, 20, 60], [None, 1, 2]):
        assert best_move(network, state, budget=budget, level=level, seed=seed).action == 0
    assert (network.dense is not None, game.budget.default) == (True, 25_000)
    assert game.highlights(game.replay(state, "g a")) == {"winning_cells": [14, 21, 28, 35]}


def test_a_game_is_loaded_only_when_it_is_asked_for(site):
    site.package("good", STONES)
    site.package("lame", STONES.replace('"stones"', '"lame"').replace("(1, 2, 3)", "(3, 2, 1)"))
    find_game("tic-tac-toe")
    assert "good" not in sys.modules
    assert (find_game("stones").id, installed().faults_so_far) == ("stones", [])
    assert len(site.faults()) == 1


def test_the_games_of_a_match_differ_though_the_players_never_vary(connect_four):
    players = [lambda state, history, seed: PlayedMove(connect_four.actions(state)[0])] * 2
    games = {tuple(play_game(connect_four, players, 0, number).actions) for number in range(100)}
    assert len(games) == 50
