"""Solitaire hints beside the last release's, in every position of some random games."""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from random import Random
from statistics import fmean, median, quantiles
from typing import Any

from benchmarks.page import Row
from benchmarks.speed.contenders import LOGGING, PEERS, RELEASE, by_get
from benchmarks.speed.positions import GAME
from benchmarks.speed.wrk import load

GAMES, ROUNDS, SECONDS = 20, 3, 4
BOTH = RELEASE, LOGGING


def hints() -> Iterator[Row]:
    runs = defaultdict(list)
    for contender in BOTH:
        for name, figure in _in_the_library(contender.name).items():
            runs[name].append(figure)
    runs["uncached hints a second over HTTP, can be won"] = _over_http()
    for name, (before, now) in runs.items():
        form = ",.0f" if max(before, now) > 100 else ".2f"
        figures = {RELEASE.name: format(before, form), "now": format(now, form)}
        yield {"measure": name, **figures, "ratio": f"{now / before:.2f}"}


def _in_the_library(name: str) -> dict[str, float]:
    won, lost = [], []
    for state, rounds in zip(_positions(), zip(*_timings()[name], strict=True), strict=True):
        hint = rounds[0] | {"ms": median(each["ms"] for each in rounds)}
        (won if state in _winnable() else lost).append(hint)
    times = [each["ms"] for each in lost]
    return {
        f"CPU-ms, median of {len(won)} that can be won": median(each["ms"] for each in won),
        f"CPU-ms, mean of {len(lost)} that are lost": fmean(times),
        "the same, 99th percentile": quantiles(times, n=100)[-1],
        "positions proven": sum(bool(each["proven"]) for each in won + lost),
        "pegs left by all the lines": sum(each["pegs"] for each in won + lost),
    }


def _over_http() -> list[float]:
    """A budget of its own, just under the default, keeps each request out of the cache."""
    budgets = range(GAME.budget.default, GAME.budget.default - 300, -1)
    requests = [by_get(state, budget) for budget, state in product(budgets, _winnable())]
    rates = defaultdict(list)
    for _, contender in product(range(ROUNDS), BOTH):
        with contender.running() as (service, _):
            load(service.port, [by_get(GAME.opening, 10)], 1)  # by now every worker is up
            run = load(service.port, requests, SECONDS)
        assert not run.failed
        assert run.requests < len(requests)
        rates[contender.name].append(run.rate)
    return [median(each) for each in rates.values()]


@cache
def _timings() -> dict[str, list[list[Any]]]:
    """For each contender and round, what it found in each position."""
    states, found = "\n".join(map(GAME.write, _positions())), defaultdict(list)
    for _, contender in product(range(ROUNDS), BOTH):
        command = [contender.install() / "python", PEERS / "time_hints.py"]
        lines = subprocess.check_output(command, input=states, text=True).splitlines()
        found[contender.name].append(list(map(json.loads, lines)))
    return found


@cache
def _winnable() -> list[int]:
    hints = zip(_positions(), _timings()[LOGGING.name][0], strict=True)
    return list(dict.fromkeys(state for state, hint in hints if hint["proven"] == "win"))


@cache
def _positions() -> list[int]:
    states = []
    for rng in map(Random, range(GAMES)):
        state = GAME.opening
        while actions := GAME.actions(state):
            states.append(state)
            state = GAME.apply(state, rng.choice(actions))
    return states
