"""The interface that a local registry (`store.py`) and the HTTP client (`remote/`) share."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from bestmove.games.game import AnyGame
from bestmove_registry.records import (
    PAGE,
    Event,
    Listing,
    Record,
    Rollout,
    RolloutProgress,
    Switch,
    Worker,
)


class Registry(Protocol):
    """Stores each game's versions, and moves the aliases that point at them.

    A `model` is a version's number or an alias. Pages are newest first, from below `before`.
    """

    def push(self, game: AnyGame, model: bytes, card: dict[str, Any]) -> tuple[Record, bool]:
        """Check, grade and store a model. Returns its record, and whether it is new."""

    def judge(self, game: AnyGame, version: int, watch: Callable[[int], None] = ...) -> Record:
        """Play the matches that a version's verdict and rating need, and return its record.

        `watch` is called with the number of games that the present match has played.
        """

    def record(self, game: AnyGame, model: int | str) -> Record: ...

    def fetch(self, game: AnyGame, model: int | str) -> tuple[Record, bytes]:
        """A version's record and its model's bytes, checked against its digest."""

    def listing(
        self,
        game: AnyGame,
        *,
        limit: int = PAGE,
        before: int | None = None,
        tag: str | None = None,
        digest: str | None = None,
    ) -> Listing:
        """A page of versions. `tag` is NAME or NAME=VALUE, and `digest` may be a prefix."""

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
        percent: float | None = None,
        *,
        auto: bool = False,
        hours: float | None = None,
        expect: int | None = None,
        reason: str | None = None,
        force: bool = False,
    ) -> Rollout:
        """Give a version a share of the requests for `active`. Lowering a share is not gated.

        `expect` is the active version. Without it, only a newer version's rollout may begin.

        With `auto` it climbs from `percent`, and ends by itself within `hours`. Without, it stays
        where it is put.
        """

    def progress(self, game: AnyGame) -> RolloutProgress | None:
        """The results of the rollout, or else of the last one, if there has been any."""

    def end_rollout(
        self, game: AnyGame, *, expect: int | None = None, reason: str | None = None
    ) -> Rollout | None:
        """Stop the rollout, which must be of `expect`, and bar its version. Returns it, if any."""

    def history(
        self, game: AnyGame, *, limit: int = PAGE, before: int | None = None
    ) -> list[Event]: ...

    def workers(self) -> list[Worker]: ...
