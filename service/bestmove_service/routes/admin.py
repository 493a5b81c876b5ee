"""The registry's routes that need a token. Each view checks the token before anything else."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http import HTTPStatus

from flask import Blueprint, Response, request

from bestmove.errors import BestmoveError
from bestmove.games import all_games, find_game
from bestmove.games.game import AnyGame
from bestmove_registry.auth.scopes import Scope
from bestmove_registry.auth.tokens import Bearer
from bestmove_registry.cards import card_warning
from bestmove_registry.records import ACTIVE, RolloutProgress, holds_back
from bestmove_registry.store import SqlRegistry
from bestmove_service.executors import Executor, RegistryExecutor
from bestmove_service.http.auth import authenticate
from bestmove_service.http.problems import problem
from bestmove_service.http.registry_schemas import (
    EDIT,
    NO_FIELDS,
    PAGE,
    ROLLBACK,
    ROLLOUT,
    STOP,
    SWITCH,
)
from bestmove_service.http.requests import read_request
from bestmove_service.http.uploads import read_upload
from bestmove_service.inference.models import Models
from bestmove_service.matches import Matches, deadline_of
from bestmove_service.routes.models import reply

WAITING_PUSHES = 64


def routes(registry: SqlRegistry, models: Models) -> Blueprint:  # noqa: C901
    admin = Blueprint("admin", __name__)
    # Separate executors, since an exam takes seconds and a rollback must never wait behind one.
    quick = RegistryExecutor("registry calls", threads=4, capacity=256)
    pushes = Executor("pushes", threads=1, capacity=WAITING_PUSHES)
    gates = Executor("switches", threads=1, capacity=64)  # a switch may have to regrade
    uploads = Executor("uploads", threads=2, capacity=WAITING_PUSHES)
    matches = Matches(registry)
    authenticated = partial(authenticate, registry.tokens, quick)

    async def through_gate(
        game: AnyGame, version: int, executor: Executor, change: Callable[[], object]
    ) -> Response:
        attempt = partial(executor.run, change)
        return reply(await matches.around(game, version, deadline_of(request), attempt))

    @admin.post("/models/<game>")
    async def push(game: str) -> Response:
        deadline = deadline_of(request)
        acting = registry.acting_for(await authenticated(Scope.PUBLISH))
        found, upload = find_game(game), await read_upload(request, uploads)
        record, new = await pushes.run(lambda: acting.push(found, upload.model(), upload.card))
        if found.exam.by_match:
            with suppress(BestmoveError):  # it is stored, and its `gate` says what is left to do
                await matches.wait(found, record.version, deadline)
                record = await quick.run(partial(registry.record, found, record.version))
        pushed = vars(record) | card_warning(upload.card, record)
        response = reply(pushed, HTTPStatus.CREATED if new else HTTPStatus.OK)
        response.location = f"{found.id}/{record.version}"
        return response

    @admin.post("/models/<game>/<model:version>/match")
    async def judge(game: str, version: int | str) -> Response:
        deadline = deadline_of(request)
        await authenticated()
        await read_request(request, NO_FIELDS)
        record = partial(registry.record, found := find_game(game))
        number = (await quick.run(partial(record, version))).version
        await matches.wait(found, number, deadline)
        return reply(await quick.run(partial(record, number)))

    @admin.patch("/models/<game>/<model:version>")
    async def edit(game: str, version: int | str) -> Response:
        acting = registry.acting_for(await authenticated(Scope.PUBLISH))
        found, asked = find_game(game), await read_request(request, EDIT)
        return reply(await quick.run(partial(acting.edit, found, version, **asked)))

    @admin.put("/models/<game>/aliases/<alias>")
    async def switch(game: str, alias: str) -> Response:
        bearer = await authenticated(Scope.to_move(alias))
        found, asked = find_game(game), await read_request(request, SWITCH)
        if force := asked.get("force"):
            bearer.require(Scope.OPERATE)
        executor = gates if alias.lower() == ACTIVE and not force else quick
        change = partial(registry.acting_for(bearer).switch, found, alias, **asked)
        return await through_gate(found, asked["version"], executor, change)

    @admin.delete("/models/<game>/aliases/<alias>")
    async def remove_alias(game: str, alias: str) -> Response:
        acting = registry.acting_for(await authenticated(Scope.OPERATE))
        await read_request(request, NO_FIELDS)
        return reply(await quick.run(partial(acting.remove_alias, find_game(game), alias)))

    @admin.get("/models/<game>/rollout")
    async def progress(game: str) -> Response:
        await authenticated(*Scope)
        await read_request(request, NO_FIELDS)
        if found := await quick.run(partial(registry.progress, find_game(game))):
            return reply(found)
        return problem("not_found", f"No rollout of {find_game(game).id} is on, or has results.")

    @admin.put("/models/<game>/rollout")
    async def roll_out(game: str) -> Response:
        bearer = await authenticated(Scope.PROMOTE)
        found, asked = find_game(game), await read_request(request, ROLLOUT)
        if asked.get("force"):
            bearer.require(Scope.OPERATE)
        current = models.serving.pointers.rollouts.get(found.id)
        wanted = asked["version"], asked.get("percent"), asked.get("auto", False)
        executor = quick if asked.get("force") or holds_back(current, *wanted) else gates
        change = partial(registry.acting_for(bearer).roll_out, found, **asked)
        return await through_gate(found, asked["version"], executor, change)

    @admin.delete("/models/<game>/rollout")
    async def end_rollout(game: str) -> Response:
        acting = registry.acting_for(await authenticated(Scope.PROMOTE))
        found, asked = find_game(game), await read_request(request, STOP)
        return reply({"ended": await quick.run(partial(acting.end_rollout, found, **asked))})

    @admin.post("/models/<game>/rollback")
    async def rollback(game: str) -> Response:
        acting = registry.acting_for(await authenticated(Scope.OPERATE))
        found, asked = find_game(game), await read_request(request, ROLLBACK)
        return reply(await quick.run(partial(acting.rollback, found, **asked)))

    @admin.get("/models/<game>/<model:version>/model.onnx")
    async def download(game: str, version: int | str) -> Response:
        await authenticated()
        _, model = await quick.run(partial(registry.fetch, find_game(game), version))
        return Response(model, mimetype="application/octet-stream")

    @admin.get("/models/<game>/history")
    async def history(game: str) -> Response:
        await authenticated()
        found, page = find_game(game), await read_request(request, PAGE)
        return reply({"events": await quick.run(partial(registry.history, found, **page))})

    @admin.get("/status")
    async def status() -> Response:
        bearer = await authenticated()
        token = {"name": bearer.name, "scopes": bearer.scopes, "games": bearer.games}
        workers = {worker.id: worker for worker in await quick.run(registry.workers)}
        workers |= {unheard.id: unheard} if (unheard := models.unheard) else {}
        rollouts = await quick.run(partial(_under_way, registry, bearer))
        return reply({"workers": list(workers.values()), "rollouts": rollouts, "token": token})

    return admin


def _under_way(registry: SqlRegistry, bearer: Bearer) -> dict[str, RolloutProgress | None]:
    """The results of the rollouts that are on, in the token's games."""
    rollouts = registry.pointers().rollouts
    games = (game for game in all_games() if game.id in rollouts and bearer.covers(game.id))
    return {game.id: registry.progress(game) for game in games}
