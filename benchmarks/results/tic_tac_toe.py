"""Tic-tac-toe with no search. Every rate is exact, worked out over the game tree."""

from collections.abc import Iterator
from statistics import fmean
from typing import Any

import orjson

from benchmarks.page import PLOTS, Row, count, draw_bars, spread
from benchmarks.results.players import SEEDS, model_of, trained, untrained
from bestmove import best_move, find_game, load_network
from bestmove.grading.exams import questions
from bestmove.grading.odds import Odds, against_random, alone
from bestmove.network.runtime import Evaluator, Network
from bestmove_training.plots import draw_curves
from bestmove_training.settings import methods

GAME = find_game("tic-tac-toe")
PUBLISHED = {
    "published table": (Odds(0.992, 0.008, 0), Odds(0.91, 0.086, 0.004)),
    "published network": (Odds(0.92, 0.08, 0), Odds(0.852, 0.12, 0.028)),
}
LIMIT = (Odds(191 / 192, 1 / 192, 0), Odds(866 / 945, 79 / 945, 0))


def odds(player: Evaluator[Any, Any] | None) -> list[Odds]:
    choices = alone(player) if player else GAME.actions
    return [against_random(GAME, choices, side, GAME.opening) for side in GAME.players]


def moves(player: Evaluator[Any, Any]) -> list[Any]:
    """Where its move leads in each open position, up to symmetry."""
    states = (question.state for question in questions(GAME))
    return [GAME.canonical(GAME.apply(each, best_move(player, each).action)) for each in states]


def accuracy(results: list[Any]) -> float:
    return fmean(
        result in {GAME.canonical(GAME.apply(question.state, each)) for each in question.right}
        for question, result in zip(questions(GAME), results, strict=True)
    )


def against_published() -> Iterator[Row]:
    players = {
        "the limit for a player who never loses": LIMIT,
        "starter": odds(load_network(GAME)),
        **PUBLISHED,
        "untrained network": odds(untrained(GAME, 64, 64)),
        "untrained table": odds(trained(GAME, "table", 0, rounds=0).learner),
        "random": odds(None),
    }
    sides = ("moving first", "moving second")
    for name, both in players.items():
        yield {"player": name} | {
            f"{side}: wins / draws / losses, %": " / ".join(f"{100 * share:.2f}" for share in each)
            for side, each in zip(sides, both, strict=True)
        }
    draw_bars(
        "against-random.png",
        {
            f"wins, {side}": {name: both[index].wins for name, both in players.items()}
            for index, side in enumerate(sides)
        },
    )


def compare_methods() -> Iterator[Row]:
    runs = {method: [trained(GAME, method, seed) for seed in SEEDS] for method in methods(GAME)}
    played = {method: [moves(run.learner) for run in each] for method, each in runs.items()}
    for method, each in runs.items():
        first = each[0]
        saved = orjson.dumps(first.learner.save()) if method == "table" else model_of(first)
        both = [odds(run.learner) for run in each]
        yield {
            "method": f"`{method}`",
            "never loses": count([not (one.losses or two.losses) for one, two in both]),
            "keeps the result": spread(list(map(accuracy, played[method])), ".2%"),
            "wins first": spread([one.wins for one, _ in both], ".2%"),
            "wins second": spread([two.wins for _, two in both], ".2%"),
            "CPU-s": spread([run.progress.seconds for run in each], ".1f"),
            "size": f"{len(saved) / 1000:.1f} KB",
        } | {
            f"agrees with `{other}`": format(
                fmean(a == b for a, b in zip(played[method][0], played[other][0], strict=True)),
                ".1%",
            )
            for other in runs
            if other != method and other != "supervised"
        }
    curves = {
        method: [
            {k: v for k, v in point.items() if k != "loss"} for point in each[0].progress.curve
        ]
        for method, each in runs.items()
    }
    draw_curves("Tic-tac-toe, seed 0", curves).savefig(PLOTS / "methods.png")


def smallest() -> Iterator[Row]:
    for hidden in [(12,), (16,)]:
        runs = (
            trained(GAME, "supervised", seed, hidden=hidden, rounds=2000, traps=0, batch_size=256)
            for seed in SEEDS
        )
        models = list(map(model_of, runs))
        scores = [accuracy(moves(Network(GAME, model))) for model in models]
        yield {
            "`--hidden`": ",".join(map(str, hidden)),
            "ONNX file": f"{len(models[0]) / 1000:.1f} KB",
            "keeps the result": spread(scores, ".2%"),
            "seeds at 100%": count([score == 1 for score in scores]),
        }
