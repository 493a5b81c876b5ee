"""A game's rollout: a version that has a share of the players beside the active one."""

from sqlalchemy import Connection, select

from bestmove.errors import quote
from bestmove_registry.db.tables import rollouts
from bestmove_registry.errors import Conflict
from bestmove_registry.ledger.aliases import Aliases
from bestmove_registry.ledger.history import EventLog
from bestmove_registry.ledger.rows import GameRows
from bestmove_registry.records import ACTIVE, Rollout, plain_percent


def all_rollouts(connection: Connection) -> dict[str, Rollout]:
    """Every rollout that is in progress, by game."""
    return {
        row.game: Rollout(version=row.version, percent=plain_percent(row.percent))
        for row in connection.execute(select(rollouts))
    }


class Rollouts:
    def __init__(self, rows: GameRows, history: EventLog, aliases: Aliases) -> None:
        self._rows, self._history, self._aliases = rows, history, aliases

    def current(self) -> Rollout | None:
        return all_rollouts(self._rows.connection).get(self._rows.game.id)

    def require_none_but(self, version: int) -> None:
        """Raise `Conflict` if another version is being rolled out."""
        if (rollout := self.current()) and rollout["version"] != version:
            raise Conflict(
                f"Version {rollout['version']} is being rolled out, to {rollout['percent']}% of "
                "the players. Nothing was changed. Complete that rollout first, or stop it."
            )

    def require_may_begin(self, version: int, expect: int | None) -> None:
        """Raise `Conflict` unless this version's rollout may begin, or is on already."""
        active = self._aliases.resolve(ACTIVE)
        if active == version:
            game = self._rows.game
            raise Conflict(f"Version {version} of {game.id} is active, and has every player.")
        self._aliases.require_at(ACTIVE, expect)
        self.require_none_but(version)
        if version < active and expect is None and not self.current():
            raise Conflict(
                f"The newer version {active} is active. To roll out version {version} on purpose, "
                f"give {active} as `expect`."
            )

    def set(self, rollout: Rollout, reason: str | None, forced: bool) -> None:
        self._rows.delete(rollouts)
        self._rows.insert(rollouts, **rollout)
        move = {"from_version": self._aliases.resolve(ACTIVE), "to_version": rollout["version"]}
        self._history.add(
            "rollout", reason=reason, forced=forced, percent=rollout["percent"], **move
        )

    def end(self, reason: str | None) -> None:
        if rollout := self.current():
            self._rows.delete(rollouts)
            self._history.add("rollout_end", from_version=rollout["version"], reason=reason)

    def stop(self, rollout: Rollout, expect: int | None, reason: str | None) -> None:
        """End the rollout and bar its version, so that no job brings it back."""
        if expect not in (None, rollout["version"]):
            raise Conflict(
                f"Version {rollout['version']} is being rolled out, so it is the one to take out, "
                f"and version {quote(expect)} was expected. Nothing was changed."
            )
        self.end(reason)
        self._aliases.bar(rollout["version"])
