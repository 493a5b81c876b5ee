"""How the checkers and chess starters do against the baselines."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial

from benchmarks.page import Row
from bestmove import find_game, load_network
from bestmove.matches.play import play_game, searching
from bestmove.matches.statistics import Tally
from bestmove_cli.match.players import find_contender

BUDGETS = {"checkers": 600, "chess": 1000}  # for both sides, against the material count


def against_baselines(game_id: str) -> Iterator[Row]:
    yield _match(game_id, "random", find_game(game_id).budget.default, 100)
    yield _match(game_id, "material", BUDGETS[game_id], 200)


def _match(game_id: str, rival: str, budget: int, games: int) -> Row:
    """The games of `bestmove match GAME active RIVAL`, on every core."""
    with ProcessPoolExecutor() as pool:
        scores = list(pool.map(partial(_score, game_id, rival, budget), range(games)))
    return {
        "against": f"`{rival}`",
        "budget": f"{budget:,}",
        **tally(scores),
    }


def tally(scores: list[float]) -> Row:
    return {
        "wins / draws / losses": " / ".join(str(scores.count(each)) for each in (1, 0.5, 0)),
        "Elo, and its 95% interval": "{:+.0f} ({:+.0f} to {:+.0f})".format(*Tally(scores).rating()),
    }


def _score(game_id: str, rival: str, budget: int, number: int) -> float:
    return play_game(find_game(game_id), _players(game_id, rival, budget), 0, number).score


@cache
def _players(game_id: str, rival: str, budget: int):
    game = find_game(game_id)
    baseline = find_contender(game, rival, budget, movetime=0, registry=None)
    return searching(load_network(game), budget), baseline.player
