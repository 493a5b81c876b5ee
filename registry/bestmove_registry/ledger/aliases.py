"""Aliases, which name versions, and the list of barred versions, which fail the gate."""

from typing import Any

from sqlalchemy import select

from bestmove.errors import quote
from bestmove_registry.db.tables import aliases, barred
from bestmove_registry.errors import Conflict, unknown_model
from bestmove_registry.ledger.history import EventLog
from bestmove_registry.ledger.rows import GameRows
from bestmove_registry.ledger.versions import Versions
from bestmove_registry.records import ACTIVE, Switch


class Aliases:
    def __init__(self, rows: GameRows, history: EventLog, versions: Versions) -> None:
        self._rows, self._history, self._versions = rows, history, versions

    def all(self) -> dict[str, int]:
        return {row.alias: row.version for row in self._rows.all(select(aliases).order_by("alias"))}

    def resolve(self, model: int | str) -> int:
        """The number that a number or an alias stands for, or `UnknownModel`."""
        if isinstance(model, int):
            return model
        if version := self.all().get(model):
            return version
        raise unknown_model(self._rows.game, model)

    def require_at(self, alias: str, expect: int | None) -> None:
        """Raise `Conflict` if the alias is not where a caller expects it."""
        if expect is not None and expect != (current := self.all().get(alias)):
            place = f"is at version {current}" if current else "does not exist"
            raise Conflict(
                f"The alias `{alias}` {place}, and version {quote(expect)} was expected. Nothing "
                "was changed; the history shows who moved it."
            )

    def point(self, alias: str, version: int | None, event: str, **details: Any) -> Switch:
        """Move an alias, or with no `version` remove it. `details` are for the history."""
        previous = self.all().get(alias)
        self._rows.delete(aliases, alias=alias)
        if version:
            self._rows.insert(aliases, alias=alias, version=version)
            if alias == ACTIVE:  # becoming active lifts a version's bar
                self._rows.delete(barred, digest=self._versions.row(version).digest)
        self._history.add(event, alias=alias, from_version=previous, to_version=version, **details)
        return Switch(alias, version, previous)

    def barred(self) -> list[str]:
        """The digests that fail the gate until they are forced."""
        return [row.digest for row in self._rows.all(select(barred).order_by("digest"))]

    def bar(self, version: int) -> None:
        # It may be barred already, if its rollout was forced.
        if (digest := self._versions.row(version).digest) not in self.barred():
            self._rows.insert(barred, digest=digest)
