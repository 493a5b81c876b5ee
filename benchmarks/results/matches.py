"""How the checkers and chess starters do against the baselines, and how long they think."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from time import process_time

from benchmarks.page import Row, spread
from bestmove import best_move, find_game, load_network
from bestmove.grading.exams import questions
from bestmove.matches.play import play_game, rate, searching
from bestmove_cli.match.players import find_contender

STOCKFISH, MOVETIME = "uci:stockfish,UCI_Elo=1500", 100


def against_baselines(game_id: str) -> Iterator[Row]:
    usual = find_game(game_id).budget.default
    yield _match(game_id, "random", usual, 100)
    yield _match(game_id, "material", usual // 10, 200)


def against_stockfish() -> Iterator[Row]:
    yield _match("chess", STOCKFISH, find_game("chess").budget.default, 100)


def pace() -> Iterator[Row]:
    for game in map(find_game, ("checkers", "chess")):
        network, times = load_network(game), []
        for question in questions(game)[:100]:
            started = process_time()
            best_move(network, question.state)
            times.append(1000 * (process_time() - started))
        budget = f"{game.budget.default:,}"
        yield {"game": f"`{game.id}`", "default budget": budget, "ms a move": spread(times, ".0f")}


def _match(game_id: str, rival: str, budget: int, games: int) -> Row:
    """The games of `bestmove match GAME active RIVAL`, on every core."""
    with ProcessPoolExecutor() as pool:
        scores = list(pool.map(partial(_score, game_id, rival, budget), range(games)))
    return {
        "against": f"`{rival}`",
        "budget": f"{budget:,}",
        "wins / draws / losses": " / ".join(str(scores.count(each)) for each in (1, 0.5, 0)),
        "Elo, and its 95% interval": "{:+.0f} ({:+.0f} to {:+.0f})".format(*rate(scores)),
    }


def _score(game_id: str, rival: str, budget: int, number: int) -> float:
    return play_game(find_game(game_id), _players(game_id, rival, budget), 0, number).score


@cache
def _players(game_id: str, rival: str, budget: int):
    game = find_game(game_id)
    baseline = find_contender(game, rival, budget, MOVETIME, registry=None)
    return searching(load_network(game), budget), baseline.player
