"""Takes a play request's fields from its JSON body or its query."""

from typing import Any
from urllib.parse import parse_qsl

import orjson
from flask import Request
from werkzeug.exceptions import RequestEntityTooLarge

from bestmove.errors import InvalidRequest, TooLarge, quote
from bestmove_service.problems import MalformedRequest
from bestmove_service.schemas import CACHE_BUSTER, PositionSchema

MAX_BODY_BYTES = 64 * 1024


def read_request(request: Request, schema: PositionSchema) -> Any:
    """Fields in the wrong place are refused: to ignore a `state` would answer for the opening."""
    query, body = _query(request), _body(request)
    if request.method != "POST":
        if body:
            raise InvalidRequest("A GET has its fields in the query. To send a body, use POST.")
        return schema.load_query(query)
    sent = _json_object(body)
    if query:
        raise InvalidRequest(f"A POST has its fields in the body. Move {quote(min(query))} there.")
    return schema.load(sent)


def _query(request: Request) -> dict[str, str]:
    query: dict[str, str] = {}
    for name, text in parse_qsl(request.query_string.decode(errors="replace"), True):
        if name in query:
            raise InvalidRequest(
                f"The query has {quote(name)} twice. Send it once, and a list with commas."
            )
        if name != CACHE_BUSTER:
            query[name] = text
    return query


def _body(request: Request) -> bytes:
    too_large = TooLarge(f"A request body may take {MAX_BODY_BYTES // 1024} KiB; this is larger.")
    # Flask cuts a chunked body at the limit without a word, so let one more byte through.
    request.max_content_length = MAX_BODY_BYTES + 1
    try:
        body = request.get_data()
    except RequestEntityTooLarge:
        raise too_large from None
    if max(len(body), request.content_length or 0) > MAX_BODY_BYTES:
        raise too_large
    if len(body) < (request.content_length or 0):
        raise MalformedRequest("The body is shorter than its Content-Length.")
    return body


def _json_object(body: bytes) -> dict[str, Any]:
    expected = 'The body must be a JSON object in UTF-8, such as {"game": "solitaire"}'
    try:
        sent = orjson.loads(body.decode("utf-8-sig"))
    except ValueError as error:
        raise MalformedRequest(f"{expected}: {error}.") from None
    if not isinstance(sent, dict):
        raise MalformedRequest(f"{expected}, not {quote(sent)}.")
    return sent
