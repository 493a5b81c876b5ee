"""How the checkers starter does against the baselines."""

from collections.abc import Iterator

from benchmarks.page import Row
from bestmove import find_game, load_network
from bestmove.grading.baselines import Material
from bestmove.grading.duels import at_random, play_game, rate, searching

GAME = find_game("checkers")


def matches() -> Iterator[Row]:
    """The games of `bestmove match checkers active RIVAL`."""
    network, usual = load_network(GAME), GAME.budget.default
    for name, rival, budget, games in [
        ("random", at_random(GAME), usual, 100),
        ("material", searching(Material(GAME), usual // 10), usual // 10, 200),
    ]:
        players = searching(network, budget), rival
        yield describe(name, budget, [play_game(GAME, players, 0, n).score for n in range(games)])


def describe(rival: str, budget: int, scores: list[float]) -> Row:
    return {
        "against": f"`{rival}`",
        "budget": f"{budget:,}",
        "wins / draws / losses": " / ".join(str(scores.count(each)) for each in (1, 0.5, 0)),
        "Elo, and its 95% interval": "{:+.0f} ({:+.0f} to {:+.0f})".format(*rate(scores)),
    }
