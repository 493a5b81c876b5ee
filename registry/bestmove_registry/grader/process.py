"""The grader's process: `GAME CPU_SECONDS MEMORY_MIB`, a model on stdin, and JSON on stdout."""

import json
import os
import re
import resource
import sys

from bestmove import find_game
from bestmove.errors import InvalidModel
from bestmove.grading.grades import grade
from bestmove.network.contract import check

NICENESS = 5  # play comes first, but a busy service must still get through its pushes
OUT_OF_MEMORY = re.compile(r"bad_alloc|[Ff]ailed to allocate|memory exceeded|overflow")
REFUSAL_CHARACTERS = 1000  # the runtime quotes the model's own names, which may be of any length


def main(game_id: str, cpu_seconds: int, memory_mib: int) -> dict[str, object]:
    os.nice(NICENESS)
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_CPU, cpu_seconds)
    _limit(resource.RLIMIT_DATA, memory_mib * 2**20)
    try:
        return {"grade": grade(check(find_game(game_id), sys.stdin.buffer.read()))}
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


def _limit(kind: int, amount: int) -> None:
    """Only the soft limit: at the hard one the kernel sends SIGKILL, which names no cause."""
    _, hard = resource.getrlimit(kind)
    resource.setrlimit(
        kind, (amount if hard == resource.RLIM_INFINITY else min(amount, hard), hard)
    )


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))))
