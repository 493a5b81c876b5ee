"""The options and the summaries that `match` and `models compare` share."""

import math
from collections.abc import Sequence
from typing import Any

import click

from bestmove.matches.statistics import Sprt, Tally

MOST_GAMES = 10_000


def _even(ctx: click.Context, param: click.Parameter, games: int) -> int:
    if games % 2:
        raise click.UsageError("Each opening is played twice, so --games must be even.")
    return games


def read_sprt(ctx: click.Context, param: click.Parameter, leads: Sequence[float]) -> Sprt | None:
    if leads and leads[0] >= leads[1]:
        raise click.BadParameter("The lower lead comes first, as in --sprt 0 20.")
    return Sprt(*leads) if leads else None


games_option = click.option(
    "--games",
    default=100,
    type=click.IntRange(2, MOST_GAMES),
    callback=_even,
    help="An even number.",
)
seed_option = click.option("--seed", default=0, type=int, help="Picks the openings.")


def summarise(names: Sequence[str], budget: int, scores: list[float]) -> tuple[Any, list[str]]:
    """A match's result, as an object for JSON and as lines of text."""
    tally = Tally(scores)
    (wins, draws, losses), rating = tally.counts, tally.rating()
    elo, low, high = (round(each) if math.isfinite(each) else None for each in rating)
    result = {"players": names, "budget": budget, "wins": wins, "draws": draws, "losses": losses}
    return result | {"score": tally.score, "elo": elo, "elo_interval": [low, high]}, [
        f"{names[0]} against {names[1]}, at budget {budget:,}",
        f"Wins {wins}, draws {draws}, losses {losses}: a score of {tally.score:.1%}",
        "Elo {:+.0f}, and with 95% confidence from {:+.0f} to {:+.0f}".format(*rating),
    ]


def summarise_test(test: Sprt, scores: list[float]) -> tuple[Any, str]:
    """The result of the `--sprt` test, as an object for JSON and as a line of text."""
    llr, decided = test.llr(tally := Tally(scores)), test.decide(tally)
    accepted = None if decided is None else "H1" if decided else "H0"
    result = {"elo0": test.elo0, "elo1": test.elo1, "llr": llr, "bounds": test.bounds}
    verdict = {
        "H1": f"H1 is accepted: the lead is nearer {test.elo1:g} than {test.elo0:g} Elo, or beyond",
        "H0": f"H0 is accepted: the lead is nearer {test.elo0:g} than {test.elo1:g} Elo, or below",
        None: "undecided; give it more --games",
    }[accepted]
    said = "SPRT: LLR {:.2f}, with bounds of {:.2f} and {:.2f}".format(llr, *test.bounds)
    return result | {"accepted": accepted}, f"{said}; {verdict}"
