"""Gives each request an id, a line in the log and a place in the metrics, whoever answers it."""

import random
import re
from functools import cache
from time import perf_counter

from flask import Flask, Response, g, request

from bestmove_service import metrics
from bestmove_service.answers import Source
from bestmove_service.logs import hide_secrets, log_request, request_id

FIT_ID = re.compile(r"[A-Za-z0-9_.:=/+-]{1,128}")
TIERS = {source.value: source.name.lower() for source in Source}
PATH_CHARACTERS = 200


class Observation:
    def __init__(self, offered_id: str, method: str, path: str) -> None:
        """A proxy's or a client's own id is kept, so that one request can be followed through."""
        self.id = (
            hide_secrets(offered_id) if FIT_ID.fullmatch(offered_id) else random.randbytes(8).hex()
        )
        self._method, self._path, self._started = method, path, perf_counter()
        request_id.set(self.id)

    def end(
        self, route: str | None, status: int, tier: str | None, actor: str | None = None
    ) -> None:
        """With no `route`, the path and the method are the client's own words."""
        seconds = perf_counter() - self._started
        metrics.note_request(
            route or "other", self._method if route else "other", status, tier, seconds
        )
        path = route if route == self._path else hide_secrets(self._path)[:PATH_CHARACTERS]
        log_request(
            {
                "method": self._method,
                "path": path,
                "status": status,
                "ms": round(1000 * seconds, 3),
                "cache": tier,
                "actor": actor,
            }
        )


def observe_requests(app: Flask) -> None:
    @app.before_request
    def begin() -> None:
        offered_id = request.headers.get("X-Request-Id", "")
        g.observation = Observation(offered_id, request.method, request.path)

    @app.after_request
    def end(response: Response) -> Response:
        route = request.url_rule.rule if request.url_rule else None
        tier = TIERS.get(response.headers.get("Cache-Status", ""))
        response.headers["X-Request-Id"] = g.observation.id
        g.observation.end(route and template(route), response.status_code, tier, g.get("actor"))
        return response


@cache
def template(rule: str) -> str:
    """`/models/<game>/<model:version>` as `/models/{game}/{version}`."""
    return re.sub(r"<(?:[^>]*:)?(\w+)>", r"{\1}", rule)
