"""The routes that a game's frontend calls."""

import hashlib
from http import HTTPStatus

from flask import Blueprint, Response

from bestmove_service.http.bodies import Body, describe_position, describe_step
from bestmove_service.http.dispatch import current_request
from bestmove_service.http.play_schemas import (
    PositionRequest,
    PositionSchema,
    ReplaySchema,
    ReviewSchema,
    SearchRequest,
    SearchSchema,
    StepRequest,
    StepSchema,
)
from bestmove_service.http.requests import read_request
from bestmove_service.inference.answers import Answers, Served
from bestmove_service.telemetry import metrics
from bestmove_service.telemetry.requests import observation

POSITION, STEP, SEARCH, REVIEW = PositionSchema(), StepSchema(), SearchSchema(), ReviewSchema()
REPLAY = ReplaySchema()


def routes(answers: Answers) -> Blueprint:
    play = Blueprint("play", __name__)

    @play.route("/valid-actions", methods=["GET", "POST"])
    async def valid_actions() -> Response:
        asked: PositionRequest = await read_request(current_request(), POSITION)
        return reply(answers.position(describe_position, asked.game, asked.state))

    @play.route("/step", methods=["GET", "POST"])
    async def step() -> Response:
        asked: StepRequest = await read_request(current_request(), STEP)
        return reply(answers.position(describe_step, asked.game, asked.state, asked.after))

    @play.route("/best-move", methods=["GET", "POST"])
    async def best_move() -> Response:
        asked: SearchRequest = await read_request(current_request(), SEARCH)
        found, model = await answers.best_move(asked)
        observation(current_request()).moves = metrics.moves(
            asked.game.id, model.version, found.truncated
        )
        return reply(found)

    @play.post("/replay")
    async def replay() -> Body:
        described: Body = await read_request(current_request(), REPLAY)
        return described

    @play.post("/review")
    async def review() -> Response:
        return reply(await answers.review(await read_request(current_request(), REVIEW)))

    return play


def reply(found: Served) -> Response:
    request = current_request()
    observation(request).tier = found.source.name.lower()
    response = Response([found.body], content_type="application/json")
    response.headers.add("Content-Length", len(found.body))
    response.headers.add("Cache-Status", found.source)
    if request.method != "POST":
        # The body names its model, so a switch changes the tag.
        tag = hashlib.blake2b(found.body, digest_size=16).hexdigest()
        response.headers.add("ETag", f'"{tag}"')
        if "HTTP_IF_NONE_MATCH" in request.environ and request.if_none_match.contains_weak(tag):
            response.status_code = HTTPStatus.NOT_MODIFIED
    return response
