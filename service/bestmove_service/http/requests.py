"""Takes a request's fields from its JSON body or its query."""

from codecs import BOM_UTF8
from time import monotonic
from typing import Any
from urllib.parse import parse_qsl

import orjson
from flask import Request

from bestmove.errors import InvalidRequest, TooLarge, quote
from bestmove.strict_json import read_json
from bestmove_service import watchdog
from bestmove_service.executors import Executor
from bestmove_service.http.problems import MalformedRequest
from bestmove_service.http.schemas import CACHE_BUSTER, StrictSchema

MAX_BODY_BYTES = 64 * 1024
BODY_TOO_LARGE = f"A request body may take {MAX_BODY_BYTES // 1024} KiB; this is larger."
CUT_SHORT = "The body is shorter than its Content-Length."
COLLECT = "bestmove.collect"  # where `AsgiApp` puts `Incoming.collect` in the WSGI environment
SHORT_BYTES = 256  # a request up to this size is parsed on the event loop, in milliseconds
READ_SECONDS = 10

_readers = Executor("long requests", threads=2, capacity=512)


async def read_request(request: Request, schema: StrictSchema) -> Any:
    """What the schema makes of the request's fields. A long game is replayed on a thread."""
    method, query, body = request.method, request.query_string, await _body(request)
    if not schema.slow_when_long or len(query) + len(body) <= SHORT_BYTES:
        return _read(schema, method, query, body)

    def read() -> Any:
        with watchdog.watching("The replay of a game", monotonic() + READ_SECONDS):
            return _read(schema, method, query, body)

    return await watchdog.by_deadline(_readers.run(read), monotonic() + READ_SECONDS)


def _read(schema: StrictSchema, method: str, query_string: bytes, body: bytes) -> Any:
    """Parse the fields from the query or the body, according to the method.

    Fields in the other place are refused, since ignoring a `state` would answer for the opening.
    """
    query = _query(query_string) if query_string else {}
    if method in ("GET", "HEAD") or (method == "DELETE" and not body):
        if body:
            raise InvalidRequest(
                f"A {method} has its fields in the query. To send a body, use POST."
            )
        return schema.read_query(query)
    sent = {} if not body and schema.may_be_empty else _json_object(body)
    if query:
        raise InvalidRequest(
            f"A {method} has its fields in the body. Move {quote(min(query))} there."
        )
    return schema.read(sent)


async def await_body(request: Request, limit: int, too_large: str) -> None:
    """Wait until the body can be read without blocking. At most `limit` + 1 bytes are readable."""
    if (request.content_length or 0) > limit:
        raise TooLarge(too_large)
    if collect := request.environ.get(COLLECT):
        request.environ["wsgi.input"] = await collect(limit)
    # Flask silently truncates a chunked body, so allow one byte more to detect an excess.
    request.max_content_length = limit + 1


def _query(query_string: bytes) -> dict[str, str]:
    query: dict[str, str] = {}
    for name, text in parse_qsl(query_string.decode(errors="replace"), True):
        if name in query:
            listing = ", with commas between the moves" if name == "history" else ""
            raise InvalidRequest(f"The query has {quote(name)} twice. Send it once{listing}.")
        if name != CACHE_BUSTER:
            query[name] = text
    return query


async def _body(request: Request) -> bytes:
    await await_body(request, MAX_BODY_BYTES, BODY_TOO_LARGE)
    collected = COLLECT in request.environ
    body: bytes = request.environ["wsgi.input"].read() if collected else request.get_data()
    if len(body) > MAX_BODY_BYTES:
        raise TooLarge(BODY_TOO_LARGE)
    if len(body) < (request.content_length or 0):
        raise MalformedRequest(CUT_SHORT)
    return body


def _json_object(body: bytes) -> dict[str, Any]:
    expected = 'The body must be a JSON object in UTF-8, such as {"field": "value"}'
    try:
        orjson.loads(body := body.removeprefix(BOM_UTF8))  # refuses NaN and broken Unicode
        sent = read_json(body.decode())
    except RecursionError:
        raise InvalidRequest("The body is nested deeper than any field goes.") from None
    except ValueError as error:
        raise MalformedRequest(f"{expected}: {error}.") from None
    if not isinstance(sent, dict):
        raise MalformedRequest(f"{expected}, not {quote(sent)}.")
    return sent
