"""Who may do what over HTTP. A token is random, so a plain hash of it is safe to store."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, insert, select, update

from bestmove.errors import InvalidRequest, quote
from bestmove_registry.arguments import BOOTSTRAP, check_token_name
from bestmove_registry.auth.scopes import Scope
from bestmove_registry.db import Database, schema
from bestmove_registry.db.tables import iso, tokens
from bestmove_registry.errors import Conflict, Forbidden, Unauthorized
from bestmove_registry.records import digest_of

PREFIX = "bm_"  # lets a scanner for secrets, and our own log, know one


@dataclass(frozen=True)
class Token:
    """All that is known of a token, which is not the token itself."""

    name: str
    scopes: list[str]
    created_at: str
    revoked_at: str | None


@dataclass(frozen=True)
class Bearer:
    """A caller whose token was live when it was shown."""

    name: str
    scopes: list[str]
    digest: str

    def require(self, scope: Scope) -> None:
        if not {scope, Scope.OPERATE} & set(self.scopes):
            raise Forbidden(
                f"This needs a token with the scope {scope}; {quote(self.name)} has only "
                f"{' and '.join(self.scopes)}."
            )


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, name: str, scopes: Collection[Scope]) -> str:
        """A new token. This is the only time that it can be seen."""
        check_token_name(name)
        token = PREFIX + secrets.token_hex(32)
        with schema.transaction(self._database, write=True) as connection:
            if connection.execute(select(tokens).filter_by(name=name, revoked_at=None)).first():
                raise Conflict(f"There is a token {quote(name)}. Revoke it, or use another name.")
            _add(connection, name, scopes, token)
        return token

    def bootstrap(self, token: str) -> bool:
        """Make this the first `operate` token, unless a token has ever existed."""
        with schema.transaction(self._database, write=True) as connection:
            if first := not connection.execute(select(tokens)).first():
                _add(connection, BOOTSTRAP, [Scope.OPERATE], token)
            return first

    def revoke(self, token: str) -> str:
        """Revoke a token, given by its name or, as whoever finds a leak has it, itself.

        Returns its name.
        """
        digest = digest_of(token.encode(errors="replace"))
        with schema.transaction(self._database, write=True) as connection:
            rows = [
                row
                for row in connection.execute(select(tokens))
                if token == row.name or digest == row.digest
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
                )
                for row in connection.execute(select(tokens).order_by("created_at"))
            ]

    def identify(self, token: str) -> Bearer:
        with schema.transaction(self._database) as connection:
            return find_bearer(connection, digest_of(token.encode()))


def find_bearer(connection: Connection, digest: str) -> Bearer:
    row = connection.execute(select(tokens).filter_by(digest=digest)).first()
    if not row or row.revoked_at:
        raise Unauthorized(
            f"The token is {'revoked' if row else 'unknown here'}. "
            "An operator can make a new one with `bestmove tokens create`."
        )
    return Bearer(row.name, row.scopes, digest)


def _add(connection: Connection, name: str, scopes: Collection[Scope], token: str) -> None:
    connection.execute(
        insert(tokens).values(
            digest=digest_of(token.encode()),
            name=name,
            scopes=[scope for scope in Scope if scope in scopes],
            created_at=datetime.now(UTC),
        )
    )
