import os
import random
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx
import numpy as np

from bestmove_registry.records import digest_of
from tests.databases import both_databases
from tests.depth import scaled
from tests.onnx_models import linear
from tests.positions import TIC_TAC_TOE as GAME
from tests.processes import eventually

AT = "/models/tic-tac-toe"
KILLS = scaled(3)

# An exam writes nothing and takes nearly all of a push's time. Without it, kills land in writes.
NO_EXAM = """
from bestmove.starters import starter
from bestmove_cli.main import main
from bestmove_registry import grader
grader.examine = lambda game, model, exam: starter(game).grade
main()
"""


@both_databases
def test_sigkill_loses_nothing_that_was_acknowledged_and_leaves_nothing_by_halves(registry, deploy):
    chance, numbers, pushed, switched = random.Random(0), count(), {}, []

    def write(service):
        with suppress(httpx.TransportError):
            while True:
                number = next(numbers)
                model = linear(np.full((18, 2000), number))  # many of the database's pages
                record = service.post(AT, content=model).raise_for_status().json()
                pushed[record["version"]] = digest_of(model)
                asked = {"version": record["version"], "reason": f"number {number}"}
                service.put(f"{AT}/aliases/active", json=asked).raise_for_status()
                switched.append(asked["reason"])

    for _ in range(KILLS):
        with deploy(workers=2, command=[sys.executable, "-c", NO_EXAM, "serve"]) as service:
            with ThreadPoolExecutor(4) as pool:
                before, writers = len(switched), [pool.submit(write, service) for _ in range(4)]
                try:
                    eventually(lambda before=before: len(switched) > before)
                    time.sleep(chance.uniform(0, 0.3))
                finally:
                    os.killpg(service.process.pid, signal.SIGKILL)
            assert [writer.exception() for writer in writers] == [None] * 4

    listing, events = registry.listing(GAME, limit=10**6), registry.history(GAME, limit=10**6)[::-1]
    stored = {
        each.version: digest_of(registry.fetch(GAME, each.version)[1]) for each in listing.versions
    }
    assert pushed.items() <= stored.items()
    assert sorted(stored) == list(range(1, len(stored) + 1))
    assert sorted(stored) == [event["to"] for event in events if event["event"] == "push"]
    switches = [event for event in events if event["event"] == "switch"]
    assert set(switched) <= {event["reason"] for event in switches}
    path = [None, *(event["to"] for event in switches)]
    assert [*(event["from"] for event in switches), listing.aliases["active"]] == path
