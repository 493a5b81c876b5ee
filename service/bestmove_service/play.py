"""The routes that a game's frontend calls."""

import hashlib
from http import HTTPStatus

from flask import Blueprint, Response, request

from bestmove_service.answers import Answers, Found
from bestmove_service.bodies import describe_position, describe_step
from bestmove_service.reading import read_request
from bestmove_service.schemas import (
    Position,
    PositionSchema,
    Search,
    SearchSchema,
    Step,
    StepSchema,
)

POSITION, STEP, SEARCH = PositionSchema(), StepSchema(), SearchSchema()


def routes(answers: Answers) -> Blueprint:
    play = Blueprint("play", __name__)

    @play.route("/valid-actions", methods=["GET", "POST"])
    async def valid_actions() -> Response:
        asked: Position = await read_request(request, POSITION)
        return reply(answers.position(describe_position, asked.game, asked.state))

    @play.route("/step", methods=["GET", "POST"])
    async def step() -> Response:
        asked: Step = await read_request(request, STEP)
        after = asked.game.step(asked.state, asked.action)
        return reply(answers.position(describe_step, asked.game, after))

    @play.route("/best-move", methods=["GET", "POST"])
    async def best_move() -> Response:
        asked: Search = await read_request(request, SEARCH)
        return reply(await answers.best_move(asked))

    return play


def reply(found: Found) -> Response:
    response = Response(found.body, mimetype="application/json")
    response.headers["Cache-Status"] = found.source.value
    if request.method != "POST":
        # The body names its model, so a switch changes the tag.
        tag = hashlib.blake2b(found.body, digest_size=16).hexdigest()
        response.set_etag(tag)
        if request.if_none_match.contains_weak(tag):
            response.status_code = HTTPStatus.NOT_MODIFIED
    return response
