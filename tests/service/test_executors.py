import asyncio
import gc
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


def test_a_job_that_fails_after_its_caller_has_gone_leaves_nothing_in_the_log(caplog):
    executor, started, gone = Executor("jobs", threads=1, capacity=2), Event(), Event()

    def work():
        started.set()
        gone.wait(30)
        raise ValueError

    async def scene():
        caller = asyncio.create_task(executor.run(work))
        await asyncio.to_thread(started.wait)
        caller.cancel()
        await asyncio.wait([caller])
        gone.set()
        await executor.run(lambda: None)

    asyncio.run(scene())
    gc.collect()
    assert caplog.messages == []
