"""The grader's process: `JOB GAME CPU_SECONDS MEMORY_MIB PARENT`, with a line of JSON on stdout.

The job `exam` makes one. `grade` reads an exam or null, as a line of JSON, and then a model.
"""

import json
import os
import re
import resource
import sys
from contextlib import suppress
from threading import Thread
from time import sleep

from bestmove import find_game
from bestmove.errors import InvalidModel, InvalidRequest, UnknownGame
from bestmove.games.interface import AnyGame
from bestmove.grading.exams import adopt_exam, questions, write_exam
from bestmove.grading.grades import grade
from bestmove.network.contract import check

NICENESS = 5  # play comes first, but a busy service must still get through its pushes
WATCH_SECONDS = 0.5
OUT_OF_MEMORY = re.compile(r"bad_alloc|[Ff]ailed to allocate|memory exceeded|overflow")
REFUSAL_CHARACTERS = 1000  # the runtime quotes the model's own names, which may be of any length


def main(job: str, game_id: str, cpu_seconds: int, memory_mib: int) -> dict[str, object]:
    os.nice(NICENESS)
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_CPU, cpu_seconds)
    with suppress(ValueError):  # macOS refuses this limit
        _limit(resource.RLIMIT_DATA, memory_mib * 2**20)
    try:
        game = find_game(game_id)
    except UnknownGame:
        return {"rules": "gone"}
    try:
        if job == "grade" and (exam := json.loads(sys.stdin.buffer.readline())):
            adopt_exam(game, exam)
        asked = questions(game)
    except InvalidRequest as error:
        return {"rules": game.fingerprint, "refusal": str(error)}
    result = _grade(game, memory_mib) if job == "grade" else {"exam": write_exam(game, asked)}
    return {"rules": game.fingerprint, **result}


def _grade(game: AnyGame, memory_mib: int) -> dict[str, object]:
    try:
        return {"grade": grade(check(game, sys.stdin.buffer.read()))}
    except (OSError, ImportError):
        raise  # the machine's trouble
    except Exception as error:  # the model is all that differs from one exam to the next
        refusal = str(error) if isinstance(error, InvalidModel) else f"The model fails: {error!r}"
        if isinstance(error, MemoryError) or OUT_OF_MEMORY.search(str(error.__cause__)):
            refusal = (
                f"The model is too large to evaluate: it needs more than {memory_mib} MiB of "
                "memory. Use a smaller network."
            )
        return {"refusal": refusal[:REFUSAL_CHARACTERS]}


def _end_with(parent: int) -> None:
    """A parent that is killed cannot end this process, and has no use for its result."""
    while os.getppid() == parent:
        sleep(WATCH_SECONDS)
    os._exit(1)


def _limit(kind: int, amount: int) -> None:
    """Only the soft limit: at the hard one the kernel sends SIGKILL, which names no cause."""
    _, hard = resource.getrlimit(kind)
    resource.setrlimit(
        kind, (amount if hard == resource.RLIM_INFINITY else min(amount, hard), hard)
    )


if __name__ == "__main__":
    Thread(target=_end_with, args=[int(sys.argv[5])], daemon=True).start()
    print(
        "", json.dumps(main(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))), sep="\n"
    )
