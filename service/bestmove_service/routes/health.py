"""The routes that say what the service offers, and whether it is well."""

from contextlib import suppress
from typing import TYPE_CHECKING

from flask import Blueprint, Response
from prometheus_client import generate_latest

from bestmove.games import all_games
from bestmove_registry.coordination.runs import LIVE, Runs
from bestmove_registry.errors import RegistryUnavailable
from bestmove_service import watchdog
from bestmove_service.executors import Executor, RegistryExecutor
from bestmove_service.http.bodies import Body, describe_game
from bestmove_service.inference.models import Models
from bestmove_service.telemetry import metrics
from bestmove_service.training.form import describe_methods

if TYPE_CHECKING:
    from bestmove_service.cache.redis import RedisCache


def routes(models: Models, shared: "RedisCache | None", runs: Runs | None) -> Blueprint:
    """The health and discovery routes. `runs` is None unless training is on."""
    health = Blueprint("health", __name__)
    scrapes = Executor("scrapes", threads=1, capacity=1)
    look_ups = RegistryExecutor("looks at the runs", threads=1, capacity=1)

    @health.get("/games")
    def games() -> Body:
        versions = models.serving.versions
        return {"games": [describe_game(game, versions.get(game.id)) for game in all_games()]}

    @health.get("/training-methods")
    async def training_methods() -> Body:
        recent = []
        with suppress(RegistryUnavailable):
            recent = await look_ups.run(runs.recent, key="runs") if runs else []
        offered = [
            {
                "game": game.id,
                "methods": describe_methods(game),
                "continued": describe_methods(game, continued=True),
            }
            for game in all_games()
        ]
        running = any(run.state in LIVE for run in recent)
        return {"enabled": runs is not None, "running": running, "games": offered}

    @health.get("/healthz")
    def healthz() -> Body:
        return {"alive": True}

    @health.get("/readyz")
    async def readyz() -> Body:
        serving, unheard = models.serving, models.unheard
        if len(serving.active) + len(serving.without_model) < len(all_games()):
            raise RegistryUnavailable(" ".join(["Not every game has a model.", *models.faults]))
        return {
            "ready": True,
            "serving": serving.versions,
            "registry_id": serving.pointers.registry_id,
            "registry": models.registry_state,
            "redis": "off" if shared is None else "up" if await shared.is_up() else "down",
            "faults": [*(unheard.faults if unheard else models.faults), *watchdog.faults()],
        }

    @health.get("/metrics")
    async def figures() -> Response:
        redis_up = await shared.is_up() if shared else None
        text = await scrapes.run(metrics.scrape, key="all")
        text += generate_latest(metrics.Health(models.registry_state == "up", redis_up))
        return Response(text, content_type=metrics.CONTENT_TYPE)

    return health
