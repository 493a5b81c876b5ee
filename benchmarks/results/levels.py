"""Whether each level is a step up from the one below."""

from collections.abc import Iterator
from itertools import pairwise

from benchmarks.page import Row
from benchmarks.results.matches import tally
from bestmove import find_game, load_network
from bestmove.search.levels import LEVELS
from tests.levels import at_level, duel, solved

GAMES = 100
AT_FULL_BUDGET = 20  # games in which `best` plays checkers or chess


def ladder() -> Iterator[Row]:
    for game in map(find_game, ("tic-tac-toe", "checkers", "chess")):
        network = load_network(game)
        for below, level in pairwise(LEVELS):
            games = AT_FULL_BUDGET if level == "best" and game.budget.default else GAMES
            scores = duel(game, at_level(network, level), at_level(network, below), games)
            yield {"game": game.id, "level": f"`{level}`", "against": f"`{below}`", **tally(scores)}


def puzzles() -> Iterator[Row]:
    networks = [load_network(find_game(each)) for each in ("solitaire", "solitaire-triangle")]
    for level in LEVELS:
        counts = {f"`{each.game.id}`": str(solved(each, level, GAMES)) for each in networks}
        yield {"level": f"`{level}`", **counts}
