"""The route that takes a finished game's result. Only a report with a token decides anything."""

from http import HTTPStatus

from flask import Blueprint, Response, request

from bestmove.errors import InvalidRequest
from bestmove.games import find_game
from bestmove_registry.auth.scopes import Scope
from bestmove_registry.errors import unknown_model
from bestmove_registry.ledger.reports import Report
from bestmove_registry.store import SqlRegistry
from bestmove_service.executors import RegistryExecutor
from bestmove_service.http.auth import authenticate, shows_token
from bestmove_service.http.report_schema import ReportSchema
from bestmove_service.http.requests import read_request
from bestmove_service.inference.models import Models
from bestmove_service.rollouts import ReportWriter
from bestmove_service.telemetry import metrics

REPORT = ReportSchema()


def routes(registry: SqlRegistry, models: Models) -> Blueprint:
    outcomes = Blueprint("outcomes", __name__)
    tokens = RegistryExecutor("checks of reports' tokens", threads=1, capacity=256)
    writer = ReportWriter(registry.reports)

    @outcomes.post("/outcomes")
    async def report() -> Response:
        bearer = (
            await authenticate(registry.tokens, tokens, Scope.REPORT) if shows_token() else None
        )
        told: Report = await read_request(request, REPORT)
        if bearer:
            bearer.require_game(told.game)
        if (told.game, told.version) not in models.serving.pointers.digests:
            # This also bounds the metric's label values.
            raise unknown_model(find_game(told.game), told.version)
        if not bearer:
            metrics.note_game(told)
        elif told.seed is None:
            raise InvalidRequest("A report with a token needs the game's `seed`, to count it once.")
        else:
            await writer.store(told)
        return Response(status=HTTPStatus.NO_CONTENT)

    return outcomes
