"""Gives each request an id, a line in the log and a place in the metrics, whoever answers it."""

import random
import re
from functools import cache
from time import perf_counter

from flask import Request, Response
from prometheus_client import Counter

from bestmove_service.telemetry import metrics
from bestmove_service.telemetry.logs import hide_secrets, log_request, request_id

FIT_ID = re.compile(r"[A-Za-z0-9_.:=/+-]{1,128}")
OBSERVATION = "bestmove.observation"  # its key in the WSGI environment
PATH_CHARACTERS = 200


class Observation:
    tier: str | None = None  # `memory`, `redis` or `miss`, for a play reply
    actor: str | None = None  # the name of the token that was shown
    moves: Counter | None = None  # where a reply from /best-move is counted

    def __init__(self, offered_id: str, method: str, path: str) -> None:
        """Start timing a request. A proxy's or a client's own id is kept, for tracing."""
        self.id = (
            hide_secrets(offered_id) if FIT_ID.fullmatch(offered_id) else random.randbytes(8).hex()
        )
        self._method, self._path, self._started = method, path, perf_counter()
        request_id.set(self.id)

    def end(self, route: str | None, status: int) -> None:
        """Count and log the request. With no `route`, its metric labels are `other`."""
        seconds = perf_counter() - self._started
        metrics.note_request(
            route or "other", self._method if route else "other", status, self.tier, seconds
        )
        if self.moves:
            self.moves.inc()
        path = route if route == self._path else hide_secrets(self._path)[:PATH_CHARACTERS]
        log_request(
            {
                "method": self._method,
                "path": path,
                "status": status,
                "ms": round(1000 * seconds, 3),
                "cache": self.tier,
                "actor": self.actor,
            }
        )


def begin(request: Request) -> None:
    offered_id = request.environ.get("HTTP_X_REQUEST_ID", "")
    request.environ[OBSERVATION] = Observation(offered_id, request.method, request.path)


def end(request: Request, response: Response) -> None:
    seen, rule = observation(request), request.url_rule
    seen.end(template(rule.rule) if rule else None, response.status_code)
    response.headers.add("X-Request-Id", seen.id)


def observation(request: Request) -> Observation:
    seen: Observation = request.environ[OBSERVATION]
    return seen


@cache
def template(rule: str) -> str:
    """`/models/<game>/<model:version>` as `/models/{game}/{version}`."""
    return re.sub(r"<(?:[^>]*:)?(\w+)>", r"{\1}", rule)
