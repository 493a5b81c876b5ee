"""The routes that start, show and stop training runs."""

import asyncio
from functools import partial
from http import HTTPStatus
from time import monotonic

from flask import Blueprint, Response, request

from bestmove_registry.auth.scopes import Scope
from bestmove_registry.auth.tokens import Bearer
from bestmove_registry.coordination.runs import RunRecord, RunState, UnknownRun
from bestmove_registry.store import SqlRegistry
from bestmove_service.executors import RegistryExecutor
from bestmove_service.http.auth import authenticate
from bestmove_service.http.registry_schemas import NO_FIELDS
from bestmove_service.http.requests import read_request
from bestmove_service.routes.models import reply
from bestmove_service.training.form import RUN, RunRequest
from bestmove_service.training.supervisor import Supervisor

STOP_SECONDS = 5


def routes(registry: SqlRegistry, *, enabled: bool) -> Blueprint:
    training = Blueprint("training", __name__)
    executor = RegistryExecutor("training calls", threads=2, capacity=64)

    async def authenticated() -> Bearer:
        if not enabled:
            raise UnknownRun("Training is off here. `bestmove serve --training` turns it on.")
        return await authenticate(registry.tokens, executor, Scope.PUBLISH)

    async def own_run(run_id: int | str) -> RunRecord:
        bearer = await authenticated()
        await read_request(request, NO_FIELDS)
        run = await executor.run(partial(registry.runs.find, run_id))
        bearer.require_game(run.game)
        return run

    @training.post("/training-runs")
    async def start() -> Response:
        bearer, asked = await authenticated(), await read_request(request, RUN)
        bearer.require_game(asked.game.id)
        run = await executor.run(partial(_start, registry, bearer, asked))
        response = reply(run, HTTPStatus.CREATED)
        response.location = f"training-runs/{run.id}"
        return response

    @training.get("/training-runs")
    async def recent() -> Response:
        bearer = await authenticated()
        await read_request(request, NO_FIELDS)
        runs = await executor.run(registry.runs.recent)
        return reply({"runs": [run for run in runs if bearer.covers(run.game)]})

    @training.get("/training-runs/<model:id>")
    async def show(id: int | str) -> Response:  # noqa: A002
        return reply(await own_run(id))

    @training.delete("/training-runs/<model:id>")
    async def stop(id: int | str) -> Response:  # noqa: A002
        """Stop a run, and wait for its worker to end it, so that the next can start at once."""
        await own_run(id)
        run = await executor.run(partial(registry.runs.advance, id, RunState.STOPPING))
        deadline = monotonic() + STOP_SECONDS
        while run.state is RunState.STOPPING and monotonic() < deadline:
            await asyncio.sleep(0.1)
            run = await executor.run(partial(registry.runs.find, id))
        return reply(run)

    return training


def _start(registry: SqlRegistry, bearer: Bearer, asked: RunRequest) -> RunRecord:
    """Record a run and start it in one job, so that a disconnect leaves no lock without a run."""
    parent, model = asked.parent(registry)
    run = registry.runs.start(asked.plan(parent), bearer.name, parent and vars(parent))
    Supervisor(registry.acting_for(bearer), run, model).start()
    return run
