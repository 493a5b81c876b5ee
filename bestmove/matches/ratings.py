"""Puts many models on one Elo scale, from matches between some of them."""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping

from bestmove.matches.contest import Result
from bestmove.matches.statistics import Rating


def ratings_from(anchor: str, results: Mapping[tuple[str, str], Result]) -> dict[str, Rating]:
    """Each model's lead over the anchor, along the chain of matches that is surest.

    `results` has each match both ways round. A model that no chain reaches is left out.
    """
    rivals = defaultdict(list)
    for (candidate, rival), result in results.items():
        rivals[rival].append((candidate, result))
    ratings: dict[str, Rating] = {}
    waiting = [(0.0, 0.0, anchor)]  # the squared half-width of an interval, an Elo and a model
    while waiting:
        doubt, elo, model = heapq.heappop(waiting)
        if model not in ratings:
            ratings[model] = Rating(elo, elo - math.sqrt(doubt), elo + math.sqrt(doubt))
            for other, result in rivals[model]:
                more = ((result.high - result.low) / 2) ** 2
                heapq.heappush(waiting, (doubt + more, elo + result.elo, other))
    return ratings
