"""Who may do what over HTTP. A token is random, so a plain hash of it is safe to store."""

import secrets
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from time import monotonic

from sqlalchemy import Connection, insert, select, update

from bestmove.errors import InvalidRequest, quote
from bestmove_registry.arguments import BOOTSTRAP, check_token_name
from bestmove_registry.auth.scopes import Scope
from bestmove_registry.db import Database, schema
from bestmove_registry.db.tables import iso, tokens
from bestmove_registry.errors import Conflict, Forbidden, RegistryUnavailable, Unauthorized
from bestmove_registry.records import digest_of

PREFIX = "bm_"  # lets secret scanners, and our own log filter, recognise a token
USE_SECONDS = 60  # the least time between a process's updates of a token's `last_used_at`


@dataclass(frozen=True)
class Token:
    """A token's stored details. The secret itself is never stored."""

    name: str
    scopes: list[str]
    created_at: str
    revoked_at: str | None
    games: list[str] | None  # None for all
    expires_at: str | None
    last_used_at: str | None  # to within a minute

    @property
    def works(self) -> bool:
        return not self.revoked_at and not (
            self.expires_at and self.expires_at <= iso(datetime.now(UTC))
        )


@dataclass(frozen=True)
class Bearer:
    """An authenticated caller: the name, scopes and games of the token that it sent."""

    name: str
    scopes: list[str]
    digest: str
    games: list[str] | None = None  # None for all

    def covers(self, game_id: str) -> bool:
        return self.games is None or game_id in self.games

    def require_game(self, game_id: str) -> None:
        if not self.covers(game_id):
            games = ", ".join(self.games or ())
            raise Forbidden(f"The token {quote(self.name)} is for {games}, and not for {game_id}.")

    def require(self, *scopes: Scope) -> None:
        """Raise `Forbidden` unless the token has one of these scopes."""
        if not {*scopes, Scope.OPERATE} & set(self.scopes):
            raise Forbidden(
                f"This needs a token with the scope {' or '.join(scopes)}; {quote(self.name)} "
                f"has only {' and '.join(self.scopes)}."
            )


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._noted: dict[str, float] = {}  # when this process last tried to note a token's use

    def create(
        self,
        name: str,
        scopes: Collection[Scope],
        games: Collection[str] = (),
        lifetime: timedelta | None = None,
    ) -> str:
        """A new token. This is the only time that it can be seen."""
        check_token_name(name)
        token = PREFIX + secrets.token_hex(32)
        with schema.transaction(self._database, write=True) as connection:
            if connection.execute(select(tokens).filter_by(name=name, revoked_at=None)).first():
                raise Conflict(f"There is a token {quote(name)}. Revoke it, or use another name.")
            limits = {"games": sorted(set(games))} if games else {}
            expiry = {"expires_at": datetime.now(UTC) + lifetime} if lifetime else {}
            _add(connection, name, scopes, token, **limits, **expiry)
        return token

    def bootstrap(self, token: str) -> bool:
        """Make this the first `operate` token, unless a token has ever existed."""
        with schema.transaction(self._database, write=True) as connection:
            if first := not connection.execute(select(tokens)).first():
                _add(connection, BOOTSTRAP, [Scope.OPERATE], token)
            return first

    def revoke(self, token: str) -> str:
        """Revoke a token, given its name or the token itself, as whoever finds a leak has it.

        Returns its name.
        """
        with schema.transaction(self._database, write=True) as connection:
            rows = [
                row
                for row in connection.execute(select(tokens))
                if token == row.name or row.digest in _digests(token)
            ]
            if not rows:
                raise InvalidRequest(
                    "There is no such token. `bestmove tokens list` shows their names."
                )
            live = tokens.c.digest.in_(row.digest for row in rows if not row.revoked_at)
            connection.execute(update(tokens).where(live).values(revoked_at=datetime.now(UTC)))
            return str(rows[0].name)

    def is_revoked(self, token: str) -> bool:
        known = select(tokens.c.revoked_at).filter_by(digest=digest_of(token.encode()))
        with schema.transaction(self._database) as connection:
            return connection.scalar(known) is not None

    def listing(self) -> list[Token]:
        with schema.transaction(self._database) as connection:
            return [
                Token(
                    row.name,
                    row.scopes,
                    iso(row.created_at),
                    row.revoked_at and iso(row.revoked_at),
                    row.games,
                    row.expires_at and iso(row.expires_at),
                    row.last_used_at and iso(row.last_used_at),
                )
                for row in connection.execute(select(tokens).order_by("created_at"))
            ]

    def identify(self, token: str) -> Bearer:
        with schema.transaction(self._database) as connection:
            bearer = find_bearer(connection, *_digests(token))
        if (
            bearer.digest not in self._noted
            or monotonic() - self._noted[bearer.digest] > USE_SECONDS
        ):
            self._noted[bearer.digest] = monotonic()
            used = update(tokens).filter_by(digest=bearer.digest)
            # Ignore a failed write, so that a read-only registry still accepts tokens.
            with (
                suppress(RegistryUnavailable),
                self._database.transaction(write=True, lock=False) as connection,
            ):
                connection.execute(used.values(last_used_at=datetime.now(UTC)))
        return bearer


def find_bearer(connection: Connection, *digests: str) -> Bearer:
    if not (row := connection.execute(select(tokens).where(tokens.c.digest.in_(digests))).first()):
        cause = "is unknown here"
    elif row.revoked_at:
        cause = "is revoked"
    elif row.expires_at and row.expires_at <= datetime.now(UTC):
        cause = f"expired at {iso(row.expires_at)}"
    else:
        return Bearer(row.name, row.scopes, row.digest, row.games)
    raise Unauthorized(
        f"The token {cause}. An operator can make a new one with `bestmove tokens create`."
    )


def _digests(token: str) -> tuple[str, str]:
    """The token's digest, and the one under which release 0.7 stored a token with limits."""
    secret = token.encode(errors="replace")
    return digest_of(secret), digest_of(b"\0" + secret)


def _add(
    connection: Connection, name: str, scopes: Collection[Scope], token: str, **limits: object
) -> None:
    connection.execute(
        insert(tokens).values(
            digest=digest_of(token.encode()),
            name=name,
            scopes=[scope for scope in Scope if scope in scopes],
            created_at=datetime.now(UTC),
            **limits,
        )
    )
