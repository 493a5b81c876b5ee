"""Puts many models on one Elo scale, from matches between some of them."""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping

from bestmove.matches.contest import Result
from bestmove.matches.statistics import Rating


def ratings_from(anchor: str, results: Mapping[tuple[str, str], Result]) -> dict[str, Rating]:
    """Each model's Elo over the anchor, along the chain of matches with the narrowest interval.

    `results` has each match both ways round. A model that no chain reaches is left out.
    """
    rivals = defaultdict(list)
    for (candidate, rival), result in results.items():
        rivals[rival].append((candidate, result))
    ratings: dict[str, Rating] = {}
    waiting = [(0.0, Rating(0, 0, 0), anchor)]  # by the width of the interval
    while waiting:
        _, rating, model = heapq.heappop(waiting)
        if model not in ratings:
            ratings[model] = rating
            for other, result in rivals[model]:
                theirs = _add(rating, result)
                heapq.heappush(waiting, (theirs.high - theirs.low, theirs, other))
    return ratings


def _add(rating: Rating, lead: Result) -> Rating:
    """Add a match's lead to a rating. The errors are independent, so they add in quadrature."""
    below = math.hypot(rating.elo - rating.low, lead.elo - lead.low)
    above = math.hypot(rating.high - rating.elo, lead.high - lead.elo)
    elo = rating.elo + lead.elo
    return Rating(elo, elo - below, elo + above)
