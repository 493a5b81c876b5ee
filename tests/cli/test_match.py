import json
import re
from pathlib import Path

import chess.pgn
import pytest

from bestmove_cli import match
from tests.onnx_models import untrained
from tests.positions import CHECKERS, TIC_TAC_TOE
from tests.processes import BIN

QUICK = ("match", "checkers", "1", "random", "--budget", "30", "--games", "4")


def test_a_match_is_rated_and_its_games_replay_from_the_file(bestmove):
    run = bestmove(*QUICK, "--out", "games.pdn")
    assert "Wins 4, draws 0, losses 0: a score of 100.0%\nElo +inf, " in run.stdout
    records = Path("games.pdn").read_text().split("[Event ")[1:]
    for record, side in zip(records, ["Black", "White"] * 2, strict=True):
        tags, moves = record.split("\n\n", 1)
        *names, result = (word for word in moves.split() if not word.endswith("."))
        assert f'[{side} "version 1"]' in tags
        assert CHECKERS.outcome(CHECKERS.replay(CHECKERS.opening, names)) == side.lower()
        assert result == {"Black": "1-0", "White": "0-1"}[side]
    assert list(Path().glob("*.checkpoint")) == []


def test_a_match_that_is_stopped_goes_on_and_ends_the_same(bestmove, monkeypatch):
    words = ("match", "checkers", "material", "Random", "--budget", "0", "--games", "6", "--json")
    whole, play_game, played = bestmove(*words, "--out", "a.pdn"), match.play_game, []

    def interrupted_once(*arguments):
        played.append(arguments[-1])
        if len(played) == 4:
            raise KeyboardInterrupt
        return play_game(*arguments)

    monkeypatch.setattr(match, "play_game", interrupted_once)
    assert bestmove(*words).exit_code == 1
    assert "Resuming" not in bestmove(*words, "--seed", "1", "--games", "2").stderr
    resumed = bestmove(*words, "--out", "b.pdn")
    assert "Resuming after game 3" in resumed.stderr
    assert played == [0, 1, 2, 3, 0, 1, 3, 4, 5]
    assert json.loads(resumed.stdout) == json.loads(whole.stdout)
    assert Path("a.pdn").read_text() == Path("b.pdn").read_text()


def test_a_file_may_play_and_its_name_stays_text(bestmove):
    Path(name := 'a"]\n.onnx').write_bytes(untrained(TIC_TAC_TOE))
    run = bestmove("match", "tic-tac-toe", name, "active", "--out", "t.pgn", "--json")
    assert json.loads(run.stdout)["wins"] == 0
    assert len(re.findall(r'^\[[XO] "a\\"] \.onnx"]$', Path("t.pgn").read_text(), re.M)) == 100


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("solitaire 1 random", "for one player"),
        ("checkers 1 random --games 3", "must be even"),
        ("tic-tac-toe 1 material", "no material"),
        ("checkers 1 random --out games.txt", "must end in .pdn"),
        ("checkers 1 uci:stockfish", "No UCI engine plays"),
        ("chess 1 uci:no-such-engine", "no program 'no-such-engine'"),
        ("chess 1 uci:true", "Is it a UCI engine?"),
        ("checkers 1 9", "no version 9"),
    ],
)
def test_a_match_that_cannot_be_played_is_refused(bestmove, words, cause):
    run = bestmove("match", *words.split())
    assert (run.exit_code > 0, cause in run.stderr) == (True, True), run.stderr


def test_a_uci_engine_plays_and_python_chess_reads_the_games(bestmove, stockfish):
    words = "match chess uci:stockfish,uci_elo=2000 random --movetime 5 --games 2 --out games.pgn"
    assert "Wins 2, draws 0, losses 0" in bestmove(*words.split()).stdout
    with Path("games.pgn").open() as file:
        for side in ("White", "Black"):
            game = chess.pgn.read_game(file)
            assert (game.errors, game.end().board().result()) == ([], game.headers["Result"])
            assert re.fullmatch("Stockfish .*, uci_elo=2000", game.headers[side])


@pytest.mark.parametrize(
    ("option", "cause"),
    [("Elo=1500", "no option 'Elo'"), ("UCI_Elo=900", "whole number from"), ("Ponder", "true or")],
)
def test_an_option_that_the_engine_would_pass_over_is_refused(bestmove, stockfish, option, cause):
    assert cause in bestmove("match", "chess", "random", f"uci:stockfish,{option}").stderr


def test_so_is_a_choice_that_it_does_not_offer(bestmove, tmp_path):
    (engine := tmp_path / "engine").write_text(f"#!/bin/sh\nexec {BIN}/bestmove uci\n")
    engine.chmod(0o755)
    run = bestmove("match", "chess", "random", f"uci:{engine},Level=esay", "--games=2")
    assert (run.exit_code, "easy or medium or hard or best, not 'esay'" in run.stderr) == (1, True)


@pytest.mark.parametrize(("players", "accepted"), [("1 random", "H1"), ("material 1", "H0")])
def test_a_sequential_test_stops_the_match_once_it_has_decided(bestmove, players, accepted):
    words = f"match checkers {players} --budget 30 --json --sprt".split()
    result = json.loads(bestmove(*words, "0", "50").stdout)
    assert result["sprt"]["accepted"] == accepted
    assert result["wins"] + result["draws"] + result["losses"] < 40
    assert list(Path().glob("*.checkpoint")) == []
    assert json.loads(bestmove(*words, "-1", "1", "--games=2").stdout)["sprt"]["accepted"] is None
    assert bestmove(*words, "5", "5").exit_code == 2
