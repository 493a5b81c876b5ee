"""What a client waits for `/best-move` on loopback: with no Redis, and as Redis works and fails.

One client asks one worker about solvable solitaire positions that neither has seen before, at the
default budget. Redis's share is measured on tic-tac-toe, where the answer itself costs next to
nothing, over several of the spells for which a failing server is left alone.
"""

import signal
import statistics
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from bestmove import find_game
from bestmove.grading.exams import questions
from tests.processes import free_port, redis_server, serving

REQUESTS = 600
PAUSE_SECONDS = 0.01


def addresses(game_id: str) -> Iterator[str]:
    game = find_game(game_id)
    for question in questions(game):
        if question.right:
            yield f"/best-move?game={game.id}&state={game.write(question.state)}"


def measure(service: httpx.Client, asked: Iterable[str]) -> list[float]:
    milliseconds = []
    for address in asked:
        milliseconds.append(1000 * service.get(address).raise_for_status().elapsed.total_seconds())
        time.sleep(PAUSE_SECONDS)
    return milliseconds


def main() -> None:
    fresh, times = addresses("tic-tac-toe"), {}
    with TemporaryDirectory() as folder:
        home = Path(folder)
        with serving(home) as service:
            times["tic-tac-toe, no Redis"] = measure(service, islice(fresh, REQUESTS))
            times["solitaire, no Redis"] = measure(service, addresses("solitaire"))
        with (
            redis_server(home, free_port()) as redis,
            serving(home, BESTMOVE_REDIS_URL=redis.url) as service,
        ):
            fates = {"up": signal.SIGCONT, "frozen": signal.SIGSTOP, "stopped": signal.SIGKILL}
            for fate, cause in fates.items():
                redis.send_signal(cause)
                times[f"tic-tac-toe, Redis {fate}"] = measure(service, islice(fresh, REQUESTS))

    baseline = statistics.median(times["tic-tac-toe, no Redis"])
    print("| case | requests | median ms | ratio | slowest ms |\n|" + " --- |" * 5)
    for case, waits in times.items():
        median = statistics.median(waits)
        ratio = median / baseline
        print(f"| {case} | {len(waits):,} | {median:.1f} | {ratio:.1f} | {max(waits):.0f} |")


if __name__ == "__main__":
    main()
