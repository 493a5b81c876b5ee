import asyncio
from threading import Event

from bestmove_service.executors import Executor


def test_a_waiting_job_is_dropped_only_when_all_its_callers_have_gone():
    executor, gate, done = Executor("jobs", threads=1, capacity=3), Event(), []

    def ask(key):
        return asyncio.create_task(executor.run(lambda: gate.wait(30) and done.append(key), key))

    async def scene():
        running, abandoned, leaving, staying = map(ask, ["first", "second", "third", "third"])
        await asyncio.sleep(0)
        abandoned.cancel()
        leaving.cancel()
        await asyncio.wait([abandoned, leaving])
        in_the_freed_place = ask("fourth")
        await asyncio.sleep(0)
        gate.set()
        await asyncio.gather(running, staying, in_the_freed_place)

    asyncio.run(scene())
    assert done == ["first", "third", "fourth"]
