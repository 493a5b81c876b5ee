"""Whether each level is a step up from the one below, and how `easy` does against Stockfish."""

from collections.abc import Iterator
from itertools import pairwise

from benchmarks.page import Row
from benchmarks.results.matches import tally
from bestmove import find_game, load_network
from bestmove.matches.uci import Engine, thinking
from bestmove.search.levels import LEVELS
from tests.levels import at_level, duel, solved

GAMES = 100
LOWEST_ELO = "1350"


def ladder() -> Iterator[Row]:
    for game in map(find_game, ("tic-tac-toe", "checkers", "chess")):
        network = load_network(game)
        for below, level in pairwise(LEVELS):
            scores = duel(game, at_level(network, level), at_level(network, below), GAMES)
            yield _row(game.id, level, f"`{below}`", scores)
    stockfish = thinking(game, Engine("stockfish", {"UCI_Elo": LOWEST_ELO}), 100)
    scores = duel(game, at_level(network, "easy"), stockfish, GAMES)
    yield _row(game.id, "easy", f"Stockfish at {LOWEST_ELO}", scores)


def _row(game_id: str, level: str, rival: str, scores: list[float]) -> Row:
    score = f"{sum(scores) / len(scores):.1%}"
    return {
        "game": game_id,
        "level": f"`{level}`",
        "against": rival,
        "score": score,
        **tally(scores),
    }


def puzzles() -> Iterator[Row]:
    networks = [load_network(find_game(each)) for each in ("solitaire", "solitaire-triangle")]
    for level in LEVELS:
        counts = {f"`{each.game.id}`": str(solved(each, level, GAMES)) for each in networks}
        yield {"level": f"`{level}`", **counts}
