"""The grader's process: `JOB GAME CPU_SECONDS MEMORY_MIB WALL_SECONDS PARENT`.

It reads a line of JSON with the job's details and the models' `sizes`, and then the models. It
prints a line of JSON for each result: an `exam`, a `grade`, or in a `match` one for each pair.
"""

import json
import os
import re
import resource
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from threading import Thread
from time import process_time, sleep
from typing import Any

from bestmove import find_game
from bestmove.errors import InvalidModel, InvalidRequest, UnknownGame
from bestmove.games.game import AnyGame
from bestmove.grading.contract import check
from bestmove.grading.exams import adopt_exam, questions, write_exam
from bestmove.grading.grades import grade
from bestmove.matches.contest import play_pair
from bestmove.network.runtime import Network
from bestmove_registry.grader import RESULT

# Each job's nice value: serving moves comes first, but a busy service must still finish its pushes.
NICENESS = {"exam": 5, "grade": 5, "match": 10}
WATCH_SECONDS = 0.5
OUT_OF_MEMORY = re.compile(r"bad_alloc|[Ff]ailed to allocate|memory exceeded|overflow")
REFUSAL_CHARACTERS = 1000  # the runtime quotes the model's own names, which may be of any length


def main(job: str, game_id: str, cpu_seconds: int, memory_mib: int, wall_seconds: int) -> None:
    os.nice(NICENESS[job])
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_CPU, cpu_seconds)
    with suppress(ValueError):  # macOS refuses this limit
        _limit(resource.RLIMIT_DATA, memory_mib * 2**20)
    signal.alarm(wall_seconds)
    details = json.loads(sys.stdin.buffer.readline())
    models = [sys.stdin.buffer.read(size) for size in details["sizes"]]
    try:
        game = find_game(game_id)
    except UnknownGame:
        _report(rules="gone")
        return
    try:
        for result in _results(job, game, details, models):
            _report(rules=game.fingerprint, result=result)
            signal.alarm(wall_seconds)
    except (OSError, ImportError):
        raise  # the machine is at fault, not the model
    except Exception as error:  # blame the model, which is all that differs between jobs
        _report(rules=game.fingerprint, refusal=_refusal(error, memory_mib)[:REFUSAL_CHARACTERS])


def _results(job: str, game: AnyGame, details: Any, models: list[bytes]) -> Iterator[object]:
    if job == "exam":
        yield write_exam(game, questions(game))
    elif job == "grade":
        if details["exam"]:
            adopt_exam(game, details["exam"])
        yield grade(check(game, *models))
    else:
        networks = [Network(game, model) for model in models]
        for pair in count(details["first"], details["step"]):
            yield play_pair(networks, pair), process_time()


def _refusal(error: Exception, memory_mib: int) -> str:
    if isinstance(error, MemoryError) or OUT_OF_MEMORY.search(str(error.__cause__)):
        return (
            f"The model is too large to evaluate: it needs more than {memory_mib} MiB of memory. "
            "Use a smaller network."
        )
    if isinstance(error, InvalidModel | InvalidRequest):
        return str(error)
    return f"The model fails: {error!r}"


def _report(**message: object) -> None:
    print(f"\n{RESULT.decode()}{json.dumps(message)}", flush=True)


def _end_with(parent: int) -> None:
    """Exit when the parent process dies, since a killed parent cannot stop this one."""
    while os.getppid() == parent:
        sleep(WATCH_SECONDS)
    os._exit(1)


def _limit(kind: int, amount: int) -> None:
    """Set a soft resource limit. At a hard one the kernel sends SIGKILL, which names no cause."""
    _, hard = resource.getrlimit(kind)
    resource.setrlimit(
        kind, (amount if hard == resource.RLIM_INFINITY else min(amount, hard), hard)
    )


if __name__ == "__main__":
    *limits, parent_id = map(int, sys.argv[3:])
    Thread(target=_end_with, args=[parent_id], daemon=True).start()
    main(sys.argv[1], sys.argv[2], *limits)
