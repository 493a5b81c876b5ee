"""How often an automatic rollout decides rightly, and how many games that takes."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from statistics import median, quantiles

from benchmarks.page import Row, count
from tests.rollouts import PLAYERS, simulate

SEEDS = range(200)


def simulated() -> Iterator[Row]:
    with ProcessPoolExecutor() as pool:
        for name, loss in product(PLAYERS, (0.1, 0.05, 0)):
            runs = pool.map(partial(simulate, PLAYERS[name], loss), SEEDS)
            verdicts, games = zip(*runs, strict=True)
            yield {
                "games": name,
                "points less": f"{100 * loss:.0f}",
                "stopped and barred": count([each == "worse" for each in verdicts]),
                "activated": count([each == "not_worse" for each in verdicts]),
                "its own games, median": f"{median(games):,.0f}",
                "90th percentile": f"{quantiles(games, n=10)[-1]:,.0f}",
            }
