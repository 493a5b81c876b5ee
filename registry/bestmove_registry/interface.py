"""What a registry does, whether it is a database within reach or a server's."""

from typing import Any, Protocol

from bestmove.games.interface import AnyGame
from bestmove_registry.records import PAGE, Event, Listing, Record, Switch, Worker


class Registry(Protocol):
    """A `model` is a version's number or an alias. Pages are newest first, from below `before`."""

    def push(self, game: AnyGame, model: bytes, card: dict[str, Any]) -> tuple[Record, bool]:
        """Check, grade and store a model. Returns its record, and whether it is new."""

    def record(self, game: AnyGame, model: int | str) -> Record: ...

    def fetch(self, game: AnyGame, model: int | str) -> tuple[Record, bytes]:
        """The record, and bytes that match its digest."""

    def listing(
        self, game: AnyGame, *, limit: int = PAGE, before: int | None = None
    ) -> Listing: ...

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
        """Point an alias at a version, if it is at `expect` now. `active` goes through the gate.

        If it points there already, nothing is checked or recorded, so a retry is safe.
        """

    def remove_alias(self, game: AnyGame, alias: str) -> Switch: ...

    def rollback(self, game: AnyGame, *, expect: int, reason: str | None = None) -> Switch:
        """Undo the latest switch of `active` that has not been undone. It is never gated.

        `expect` is the version to take out, so that a retry cannot go back twice.
        """

    def history(
        self, game: AnyGame, *, limit: int = PAGE, before: int | None = None
    ) -> list[Event]: ...

    def workers(self) -> list[Worker]: ...
