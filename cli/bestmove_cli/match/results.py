"""What every command that plays a match takes, and reports."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import click

from bestmove.matches.play import rate


def _even(ctx: click.Context, param: click.Parameter, games: int) -> int:
    if games % 2:
        raise click.UsageError("Each opening is played twice, so --games must be even.")
    return games


games_option = click.option(
    "--games", default=100, type=click.IntRange(2, 10_000), callback=_even, help="An even number."
)
seed_option = click.option("--seed", default=0, type=int, help="Picks the openings.")


def summarise(names: Sequence[str], budget: int, scores: list[float]) -> tuple[Any, list[str]]:
    """The result for JSON, and in words."""
    wins, draws, losses = map(scores.count, (1, 0.5, 0))
    rating = rate(scores)
    elo, low, high = (round(each) if math.isfinite(each) else None for each in rating)
    result = {"players": names, "budget": budget, "wins": wins, "draws": draws, "losses": losses}
    return result | {"score": fmean(scores), "elo": elo, "elo_interval": [low, high]}, [
        f"{names[0]} against {names[1]}, at budget {budget:,}",
        f"Wins {wins}, draws {draws}, losses {losses}: a score of {fmean(scores):.1%}",
        "Elo {:+.0f}, and with 95% confidence from {:+.0f} to {:+.0f}".format(*rating),
    ]
