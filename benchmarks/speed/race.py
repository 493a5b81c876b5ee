"""bestmove and its peers take turns on the same positions, each time as a new server."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from statistics import median

from benchmarks.page import Row, draw_bars, spread
from benchmarks.speed import usage
from benchmarks.speed.contenders import BESTMOVE, FASTAPI, LOGGING, SERVERS, Contender, by_get
from benchmarks.speed.positions import fresh
from benchmarks.speed.wrk import Load, Request, load, warm
from tests.processes import Service

ROUNDS, SECONDS, TRIES = 3, 4, 6
HOT, COLD, CHECKED = 1000, 100_000, 50
FAIR_SHARE = 0.3  # of the busiest process's time; a worker below it had too few connections
CONTENDERS = [BESTMOVE, LOGGING, FASTAPI, *SERVERS]

HOT_GET, HOT_POST, NEVER_SEEN = "hot, GET", "hot, POST", "cold"
START, IDLE, LOADED = "start-up, s", "memory at start, MB", "memory after the load, MB"

loads: dict[tuple[str, str], list[Load]] = defaultdict(list)
figures: dict[tuple[str, str], list[float]] = defaultdict(list)


@cache
def race() -> None:
    positions = fresh(HOT + COLD)
    for contender in CONTENDERS:
        with contender.running():  # so that no timed start has to compile its modules
            pass
    for number, contender in product(range(1, ROUNDS + 1), CONTENDERS):
        print(f"Round {number} of {ROUNDS}: {contender.name}", flush=True)
        for _ in range(TRIES):
            if _turn(contender, positions[:HOT], positions[HOT:]):
                break
        else:
            raise SystemExit(f"One worker of {contender.name} keeps taking all the connections.")


def _turn(contender: Contender, hot: list[int], cold: list[int]) -> bool:
    """False, with nothing recorded, if the cold load was lopsided: it needs a new server."""
    with contender.running() as (service, seconds):
        measure = partial(_measure, contender, service)
        load(service.port, [contender.ask(hot[0])], 1)  # by now every worker is up
        idle, ours = usage.megabytes(service), not contender.packages
        hits = ours and usage.hits(service)
        if not (run := measure(contender.ask, cold)):
            return False
        assert not ours or usage.hits(service) - hits <= CHECKED, "a cold position came twice"
        runs = {NEVER_SEEN: run}
        hot_asks = {HOT_POST: contender.ask, HOT_GET: by_get} if ours else {HOT_POST: contender.ask}
        for workload, ask in hot_asks.items():
            if ours:  # the peers keep no answers, and the cold load has warmed them
                warm(service.port, list(map(ask, hot)))
            if not (run := next(filter(None, (measure(ask, hot) for _ in range(TRIES))), None)):
                return False
            runs[workload] = run
        for figure, value in {START: seconds, IDLE: idle, LOADED: usage.megabytes(service)}.items():
            figures[contender.name, figure].append(value)
    for workload, run in runs.items():
        loads[contender.name, workload].append(run)
    return True


def _measure(
    contender: Contender, service: Service, ask: Callable[[int], Request], states: Sequence[int]
) -> Load | None:
    requests, before = _requests(ask, tuple(states)), usage.ticks(service)
    run = load(service.port, requests, SECONDS)
    worked = Counter(usage.ticks(service))
    worked.subtract(before)
    assert not run.failed, f"{contender.name} failed {run.failed} requests"
    for request, state in zip(requests[:CHECKED], states, strict=False):
        contender.check(service, request, state)
    busiest = [ticks for _, ticks in worked.most_common(contender.workers)]
    # MLServer's own process takes every connection by design, and hands the batches on.
    fair = contender.name == "MLServer" or busiest[-1] >= FAIR_SHARE * busiest[0]
    return run if fair else None


@cache
def _requests(ask: Callable[[int], Request], states: tuple[int, ...]) -> list[Request]:
    return list(map(ask, states))


def _rate(contender: Contender, workload: str) -> float:
    """A peer is only asked by POST."""
    runs = loads.get((contender.name, workload)) or loads[contender.name, HOT_POST]
    return median(run.rate for run in runs)


def throughput() -> Iterator[Row]:
    race()
    for workload, contender in product((HOT_GET, HOT_POST, NEVER_SEEN), CONTENDERS):
        if runs := loads.get((contender.name, workload)):
            yield {
                "workload": workload,
                "server": contender.name,
                "requests/s": spread([run.rate for run in runs], ",.0f"),
                "p50, ms": spread([run.p50 for run in runs], ".1f"),
                "p99, ms": spread([run.p99 for run in runs], ".1f"),
            }
    panels = {
        workload: {each.name: _rate(each, workload) for each in CONTENDERS}
        for workload in (HOT_POST, NEVER_SEEN)
    }
    draw_bars("speed.png", panels, "requests a second", scale=1, form="{:,.0f}")


def footprint() -> Iterator[Row]:
    race()
    for contender in CONTENDERS:
        forms = {START: ".2f", IDLE: ".0f", LOADED: ".0f"}
        row = {name: spread(figures[contender.name, name], form) for name, form in forms.items()}
        yield {"server": contender.name, **row}


def ratios() -> Iterator[Row]:
    race()

    def row(measure: str, value: Callable[[Contender], float], peer: Contender) -> Row:
        ours = {each.name: f"{value(each) / value(peer):.2f}" for each in (BESTMOVE, LOGGING)}
        return {"measure": measure, "as a ratio to": peer.name, **ours}

    # One process may be harder to beat than as many workers as ours.
    fields = [[each for each in SERVERS if each.workers == workers] for workers in (2, 1)]
    for workload in (HOT_GET, HOT_POST, NEVER_SEEN):
        rate = partial(_rate, workload=workload)
        yield row(workload, rate, FASTAPI)
        for field in fields:
            yield row(workload, rate, max(field, key=rate))
    for figure in (START, IDLE, LOADED):
        cost = partial(_figure, figure=figure)
        for field in fields:
            yield row(figure.split(",")[0], cost, min(field, key=cost))


def _figure(contender: Contender, figure: str) -> float:
    return median(figures[contender.name, figure])
