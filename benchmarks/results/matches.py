"""A match's result, as cells of a table."""

from benchmarks.page import Row
from bestmove.matches.statistics import Tally


def tally(scores: list[float]) -> Row:
    return {
        "score": f"{sum(scores) / len(scores):.1%}",
        "wins / draws / losses": " / ".join(str(scores.count(each)) for each in (1, 0.5, 0)),
        "Elo, and its 95% interval": "{:+.0f} ({:+.0f} to {:+.0f})".format(*Tally(scores).rating()),
    }
