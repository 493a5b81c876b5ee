"""`bestmove uci`, under python-chess's engine client and by hand."""

import re

import chess
import pytest
import yaml
from chess.engine import Limit, Mate, SimpleEngine
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from bestmove_cli.main import main
from bestmove_cli.uci.limits import read_limits
from tests.positions import CHESS
from tests.processes import BIN, ROOT, environment

MATE_IN_TWO = "7k/8/5K2/8/8/8/8/1R6 w - - 0 1"


@pytest.fixture
def engine(tmp_path):
    command = [BIN / "bestmove", "uci"]
    with SimpleEngine.popen_uci(command, timeout=60, env=environment(tmp_path)) as engine:
        yield engine


def test_it_plays_on_a_clock_ponders_analyses_and_stops(engine):
    assert engine.id["name"].endswith("(version 1)")
    board, clock = chess.Board(), Limit(white_clock=0.4, black_clock=0.4, white_inc=0, black_inc=0)
    for ply in range(12):
        board.push(engine.play(board, clock, ponder=ply > 8, options={"Level": "hard"}).move)

    lines = engine.analyse(board, Limit(depth=4), multipv=3)
    assert [each["depth"] for each in lines] == [4] * 3
    assert len({each["pv"][0] for each in lines}) == 3
    assert lines[0]["score"].relative >= lines[2]["score"].relative

    with engine.analysis(chess.Board(), root_moves=[only := chess.Move.from_uci("a2a3")]) as going:
        assert next(each for each in going if each.get("depth", 0) > 5)["nodes"] > 0
    assert going.wait().move == only

    board = chess.Board(MATE_IN_TWO)
    found = engine.analyse(board, Limit(mate=2))
    assert found["score"].relative == Mate(2)
    board.push(found["pv"][0])
    assert engine.analyse(board, Limit(nodes=20_000))["score"].relative == Mate(-1)


def test_it_takes_the_guides_settings_for_lichess_bot_and_keeps_its_table_for_a_game(engine):
    settings = re.search("```yaml\n(.*?)```", (ROOT / "docs/chess.md").read_text(), re.DOTALL)[1]
    engine.configure(yaml.safe_load(settings)["engine"]["uci_options"])
    assert engine.options["Threads"].max == 1

    def nodes(game, **options):
        return engine.analyse(chess.Board(), Limit(depth=9), game=game, options=options)["nodes"]

    first, again, afresh = nodes(1), nodes(1), nodes(2)
    assert again < first == afresh
    assert nodes(3, Hash=1) != first


def test_a_mate_from_an_earlier_search_is_not_trusted_through_a_repetition(engine):
    board, limit = chess.Board("3k4/8/2K5/8/8/8/8/4R3 b - - 0 1"), Limit(nodes=20_000)
    moves = "d8c8 e1f1 c8d8 f1e1 d8c8 e1f1 c8d8 f1g1 d8e7 c6c5 e7d7 g1g2 d7d8 g2g1 d8c8"
    for move in moves.split():
        board.push_uci(move)
    assert engine.analyse(chess.Board(board.fen()), limit)["score"].relative == Mate(3)
    assert engine.analyse(board, limit)["score"].relative < Mate(3)


def test_castling_is_read_by_the_rooks_files():
    position = "position fen r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1 moves e1h1"
    assert said(position, "go depth 1 searchmoves e8c8")[0].startswith("bestmove e8c8")


def said(*commands):
    words = ["uci", "--model", str(CHESS.folder / "starter.onnx")]
    run = CliRunner().invoke(main, words, "\r\n".join(commands), catch_exceptions=False)
    return [line for line in run.stdout.splitlines() if " pv " not in line]


def test_it_moves_wherever_the_rules_allow_a_move_and_only_there():
    repeated = "position startpos moves" + " g1f3 g8f6 f3g1 f6g8" * 2
    replies = said(
        *(repeated, "go depth 1 searchmoves e2e4"),
        *("position fen 7k/8/8/8/8/8/8/KN6 w - - 0 1 moves a1a2", "go movetime 1"),
        *("position startpos moves f2f3 e7e5 g2g4 d8h4", "go infinite"),
    )
    assert [line.split()[1] for line in replies if "bestmove" in line] == ["e2e4", "h8g7", "(none)"]
    assert "info depth 0 score mate 0" in replies


def test_a_wrong_command_is_told_and_never_answered_for_another_position():
    replies = said(
        *("hello", "joho isready", "setoption name multipv value 0", "setoption name Book value 9"),
        *("position startpos moves e2e5", "go depth 1", "quit", "isready"),
    )
    assert [line[:36] for line in replies] == [
        "readyok",
        "info string MultiPV runs from 1 to 2",
        "info string There is no option 'book",
        "info string 'e2e5' is not a legal ac",
        "bestmove (none)",
    ]


def test_a_null_move_is_named_as_one():
    assert "is a null move" in said("position startpos moves e2e4 0000")[0]


@given(st.integers(-99, 10**7), st.integers(0, 10**5), st.integers(0, 60))
def test_a_move_takes_some_but_at_most_half_of_its_own_clock(left, increment, moves):
    words = f"wtime 99999999 btime {left} binc {increment} movestogo {moves}".split()
    limits = read_limits(words, white=False, overhead=30)
    assert left / 200_000 < limits.seconds <= max(left / 2000, 0.001)
    assert not limits.waits
