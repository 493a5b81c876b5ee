"""A server's registry, over HTTP."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from http import HTTPStatus
from typing import Any, TypeVar, cast

import httpx
from socksio import SOCKSError

from bestmove.errors import BestmoveError, InvalidModel
from bestmove.games.game import AnyGame
from bestmove_registry.arguments import (
    SENDABLE,
    check_alias,
    check_edit,
    check_reason,
    check_rollout,
)
from bestmove_registry.cards import write_card
from bestmove_registry.errors import GateFailed, InvalidSetting, MatchPending, unknown_model
from bestmove_registry.records import (
    PAGE,
    Event,
    Listing,
    Record,
    Rollout,
    RolloutProgress,
    Switch,
    Worker,
    digest_of,
)
from bestmove_registry.remote.proxies import is_local, proxy_for, proxy_variables, transport_to

T = TypeVar("T", Record, Listing, Switch, Worker)

QUICK = httpx.Timeout(60, connect=10)
PATIENT = httpx.Timeout(60, connect=10, read=3600)  # for what may wait its turn for an exam
BRIEFLY = {"Prefer": "wait=1"}  # for a match, so that a command can show how far it has come


class Unreachable(BestmoveError):
    code = "unreachable"


class Refused(BestmoveError):
    """A problem that the server reported, under the server's own code."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(detail)
        self.code = code


class RemoteRegistry:
    """A `Registry` over HTTP. The history records its changes under the token's name."""

    def __init__(self, url: str, token: str | None, *, allow_http: bool = False) -> None:
        if token and not SENDABLE.fullmatch(token):
            raise InvalidSetting(
                "BESTMOVE_TOKEN must be the token alone, with no space or other word in it."
            )
        address = _read_url(url)
        local, exposed = is_local(address.host), bool(token) and address.scheme == "http"
        if exposed and not (local or allow_http):
            raise InvalidSetting(
                f"Over http://, the network on the way to {address.host} could read the token. Use "
                "https://, or on a network that you trust set BESTMOVE_ALLOW_HTTP=1."
            )
        self._proxy = None if exposed else proxy_for(address)
        self._http = httpx.Client(
            base_url=address,
            headers=BRIEFLY | ({"Authorization": f"Bearer {token}"} if token else {}),
            timeout=QUICK,
            transport=transport_to(address, self._proxy, httpx.HTTPTransport),
        )

    def push(self, game: AnyGame, model: bytes, card: dict[str, Any]) -> tuple[Record, bool]:
        parts = {"model": ("model.onnx", model), "card": ("card.json", write_card(card))}
        response = self._send("POST", f"models/{game.id}", files=parts, timeout=PATIENT)
        return _build(Record, _json(response)), response.status_code == HTTPStatus.CREATED

    def judge(
        self, game: AnyGame, version: int, watch: Callable[[int], None] = lambda games: None
    ) -> Record:
        while True:
            try:
                return _build(Record, self._ask("POST", f"models/{game.id}/{version}/match"))
            except MatchPending as pending:  # the server has waited for a second
                watch(pending.games)

    def record(self, game: AnyGame, model: int | str) -> Record:
        # An alias is looked up first, since one may share its name with a route, as `history` does.
        version = (
            self.listing(game, limit=1).aliases.get(model) if isinstance(model, str) else model
        )
        if version is None or not 0 < version < 10**18:
            raise unknown_model(game, model)
        return _build(Record, self._ask("GET", f"models/{game.id}/{version}"))

    def fetch(self, game: AnyGame, model: int | str) -> tuple[Record, bytes]:
        record = self.record(game, model)
        sent = self._send("GET", f"models/{game.id}/{record.version}/model.onnx").content
        if digest_of(sent) != record.digest:
            raise InvalidModel("The bytes that came do not match the version's digest. Try again.")
        return record, sent

    def listing(
        self,
        game: AnyGame,
        *,
        limit: int = PAGE,
        before: int | None = None,
        tag: str | None = None,
        digest: str | None = None,
    ) -> Listing:
        asked = _given(limit=limit, before=before, tag=tag, digest=digest)
        body = self._ask("GET", f"models/{game.id}", params=asked)
        records = [_build(Record, each) for each in _member(body, "versions")]
        return _build(Listing, body | {"versions": records})

    def edit(
        self,
        game: AnyGame,
        model: int | str,
        *,
        notes: str | None = None,
        tags: Mapping[str, str | None] | None = None,
    ) -> Record:
        check_edit(notes, tags)
        path = f"models/{game.id}/{self.record(game, model).version}"
        return _build(Record, self._ask("PATCH", path, json=_given(notes=notes, tags=tags)))

    def switch(
        self,
        game: AnyGame,
        alias: str,
        version: int,
        *,
        expect: int | None = None,
        reason: str | None = None,
        force: bool = False,
    ) -> Switch:
        asked = _given(version=version, expect=expect, reason=check_reason(reason), force=force)
        return _build(Switch, self._ask("PUT", _alias(game, alias), json=asked, timeout=PATIENT))

    def remove_alias(self, game: AnyGame, alias: str) -> Switch:
        return _build(Switch, self._ask("DELETE", _alias(game, alias)))

    def rollback(self, game: AnyGame, *, expect: int, reason: str | None = None) -> Switch:
        asked = _given(expect=expect, reason=check_reason(reason))
        return _build(Switch, self._ask("POST", f"models/{game.id}/rollback", json=asked))

    def roll_out(
        self,
        game: AnyGame,
        version: int,
        percent: float | None = None,
        *,
        auto: bool = False,
        hours: float | None = None,
        expect: int | None = None,
        reason: str | None = None,
        force: bool = False,
    ) -> Rollout:
        check_rollout(game, percent, auto, hours)
        asked = _given(version=version, percent=percent, auto=auto, hours=hours, expect=expect)
        asked |= _given(reason=check_reason(reason), force=force)
        body = self._ask("PUT", f"models/{game.id}/rollout", json=asked, timeout=PATIENT)
        rollout = Rollout(version=_member(body, "version"), percent=_member(body, "percent"))
        return rollout | {"auto": True} if body.get("auto") else rollout

    def progress(self, game: AnyGame) -> RolloutProgress | None:
        try:
            body = self._ask("GET", f"models/{game.id}/rollout", may_lack=True)
        except Refused as refusal:
            if refusal.code == "not_found":
                return None
            raise
        return cast(
            RolloutProgress, {name: _member(body, name) for name in RolloutProgress.__annotations__}
        )

    def end_rollout(
        self, game: AnyGame, *, expect: int | None = None, reason: str | None = None
    ) -> Rollout | None:
        asked = _given(expect=expect, reason=check_reason(reason))
        body = self._ask("DELETE", f"models/{game.id}/rollout", params=asked)
        ended: Rollout | None = _member(body, "ended")
        return ended

    def history(
        self, game: AnyGame, *, limit: int = PAGE, before: int | None = None
    ) -> list[Event]:
        page = _given(limit=limit, before=before)
        return list(_member(self._ask("GET", f"models/{game.id}/history", params=page), "events"))

    def workers(self) -> list[Worker]:
        return [_build(Worker, each) for each in _member(self._ask("GET", "status"), "workers")]

    def _ask(self, method: str, path: str, **options: Any) -> dict[str, Any]:
        return _json(self._send(method, path, **options))

    def _send(
        self, method: str, path: str, *, may_lack: bool = False, **options: Any
    ) -> httpx.Response:
        try:
            response = self._http.request(method, path, **options)
        except (httpx.RequestError, SOCKSError) as error:
            address = self._http.base_url
            proxy = f"the proxy in {proxy_variables(address)}, " if self._proxy else ""
            raise Unreachable(
                f"No answer from {address} ({str(error) or type(error).__name__}). "
                f"Check {proxy}BESTMOVE_URL, and that the service is running."
            ) from error
        if response.is_success:
            return response
        problem = _json(response)
        code, detail = problem.get("code"), problem.get("detail")
        if not (code and detail) or (code == "not_found" and not may_lack):
            raise _stranger(response)
        if code == MatchPending.code:
            raise MatchPending(detail, _member(problem, "games"))
        raise GateFailed(detail, problem) if code == GateFailed.code else Refused(code, detail)


def _read_url(address: str) -> httpx.URL:
    problem = InvalidSetting(
        "BESTMOVE_URL must be the service's address and no more, such as https://bestmove.example "
        "or http://localhost:8000. The token goes in BESTMOVE_TOKEN."
    )
    try:
        url = httpx.URL(address)
    except httpx.InvalidURL:
        raise problem from None
    if url.scheme not in ("http", "https") or not url.host or url.userinfo or url.query:
        raise problem
    return url


def _alias(game: AnyGame, alias: str) -> str:
    return f"models/{game.id}/aliases/{check_alias(alias)}"


def _given(**arguments: Any) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value is not None}


def _json(response: httpx.Response) -> dict[str, Any]:
    try:
        return dict(response.json())
    except (ValueError, TypeError):
        raise _stranger(response) from None


def _stranger(response: httpx.Response) -> BestmoveError:
    """The error for a reply that is not bestmove's, or a redirect, which no token may follow."""
    said = f"{response.url} answered {response.status_code} {response.reason_phrase}"
    if response.status_code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return Refused("too_large", f"{said}. Raise the limit on uploads in the proxy.")
    moved = (
        f", and points to {response.headers['Location']}" if response.has_redirect_location else ""
    )
    return Unreachable(
        f"{said}{moved}, which is not how bestmove's registry answers. Check BESTMOVE_URL, and "
        "that the service is running."
    )


def _build(kind: type[T], body: dict[str, Any]) -> T:
    """Build a record from a reply's body, ignoring the fields that a newer server has added."""
    return kind(**{field.name: _member(body, field.name) for field in fields(kind)})


def _member(body: object, name: str) -> Any:
    if not isinstance(body, dict) or name not in body:
        raise Unreachable(
            f"The reply lacks {name!r}. Is BESTMOVE_URL a bestmove service, and as new as this?"
        )
    return body[name]
