"""What a registry does, whether it is a database within reach or a server's."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from bestmove.games.game import AnyGame
from bestmove_registry.records import PAGE, Event, Listing, Record, Rollout, Switch, Worker


class Registry(Protocol):
    """A `model` is a version's number or an alias. Pages are newest first, from below `before`."""

    def push(self, game: AnyGame, model: bytes, card: dict[str, Any]) -> tuple[Record, bool]:
        """Check, grade and store a model. Returns its record, and whether it is new."""

    def judge(self, game: AnyGame, version: int, watch: Callable[[int], None] = ...) -> Record:
        """Its record, once the matches that its verdict and its rating need have been played.

        `watch` is told how many games the present match has come to.
        """

    def record(self, game: AnyGame, model: int | str) -> Record: ...

    def fetch(self, game: AnyGame, model: int | str) -> tuple[Record, bytes]:
        """The record, and bytes that match its digest."""

    def listing(
        self,
        game: AnyGame,
        *,
        limit: int = PAGE,
        before: int | None = None,
        tag: str | None = None,
        digest: str | None = None,
    ) -> Listing:
        """`tag` is NAME or NAME=VALUE, and `digest` may be only the start of one."""

    def edit(
        self,
        game: AnyGame,
        model: int | str,
        *,
        notes: str | None = None,
        tags: Mapping[str, str | None] | None = None,
    ) -> Record:
        """Replace the notes, and set the tags that are named. A tag of None is removed."""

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

        If it points there already, nothing is checked or recorded, so a retry is safe. During a
        rollout, `active` moves to another version than the rollout's only by `force`.

        Where only a match is lacking, this and `roll_out` raise `MatchPending`. `judge` plays it.
        """

    def remove_alias(self, game: AnyGame, alias: str) -> Switch: ...

    def rollback(self, game: AnyGame, *, expect: int, reason: str | None = None) -> Switch:
        """Undo the rollout, or else the latest switch of `active` that has not been undone.

        It is never gated, and bars the version that it takes out. `expect` is that version, so
        that a retry cannot go back twice.
        """

    def roll_out(
        self,
        game: AnyGame,
        version: int,
        percent: float,
        *,
        expect: int | None = None,
        reason: str | None = None,
        force: bool = False,
    ) -> Rollout:
        """Give a version a share of the requests for `active`. To lower one needs no gate.

        `expect` is the active version. Without it, only a newer version's rollout may begin.
        """

    def end_rollout(
        self, game: AnyGame, *, expect: int | None = None, reason: str | None = None
    ) -> Rollout | None:
        """Stop the rollout, which must be of `expect`, and bar its version. Returns it, if any."""

    def history(
        self, game: AnyGame, *, limit: int = PAGE, before: int | None = None
    ) -> list[Event]: ...

    def workers(self) -> list[Worker]: ...
