"""What every reply tells a browser: who may read it, and how long it may be kept."""

from collections.abc import Iterable, Iterator

from flask import Request

COMMON = {
    "Cache-Control": "no-cache",  # a cache must ask before each reuse, or it could outlast a switch
    "X-Content-Type-Options": "nosniff",
}
EXPOSED = "Cache-Status, ETag, Retry-After, X-Request-Id"
PREFLIGHT = {
    "Access-Control-Allow-Methods": "DELETE, GET, HEAD, OPTIONS, PATCH, POST, PUT",
    "Access-Control-Max-Age": "7200",
}


class CorsPolicy:
    """Gives each reply its CORS and cache headers. Flask-CORS would slow an answer by a tenth."""

    def __init__(self, origins: Iterable[str]) -> None:
        self._origins = {origin.lower() for origin in origins}

    def headers(self, request: Request) -> Iterator[tuple[str, str]]:
        yield from COMMON.items()
        origin = "*"
        if origin not in self._origins:
            origin = request.headers.get("Origin", "")
            yield "Vary", "Origin"
        if origin.lower() in self._origins and not _takes_token(request):
            yield "Access-Control-Allow-Origin", origin
            yield "Access-Control-Expose-Headers", EXPOSED
            if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
                yield from PREFLIGHT.items()
                if asked := request.headers.get("Access-Control-Request-Headers"):
                    yield "Access-Control-Allow-Headers", asked


def _takes_token(request: Request) -> bool:
    """Whether the route needs a token, in which case no other origin may call it.

    The push and edit routes share their paths with public look-ups, and differ only by method.
    """
    if request.blueprint == "models":
        return request.headers.get("Access-Control-Request-Method") in ("POST", "PATCH")
    if request.blueprint == "outcomes":  # a token in a page would let anyone report
        return "authorization" in request.headers.get("Access-Control-Request-Headers", "").lower()
    return request.blueprint in ("admin", "training")
