"""A game's rollout: a version that has a share of the players beside the active one."""

from collections import defaultdict
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Connection, select

from bestmove.errors import quote
from bestmove.search.levels import LEVELS
from bestmove_registry import canary
from bestmove_registry.db.tables import database_time, iso, rollouts, tallies
from bestmove_registry.errors import Conflict
from bestmove_registry.ledger.aliases import Aliases
from bestmove_registry.ledger.history import EventLog
from bestmove_registry.ledger.rows import AnyRow, GameRows
from bestmove_registry.records import (
    ACTIVE,
    Ending,
    LevelResult,
    Rollout,
    RolloutProgress,
    plain_percent,
)


def all_rollouts(connection: Connection) -> dict[str, Rollout]:
    """Every rollout that is in progress, by game."""
    return {row.game: _read_rollout(row) for row in connection.execute(select(rollouts))}


def _read_rollout(row: AnyRow) -> Rollout:
    rollout = Rollout(version=row.version, percent=plain_percent(row.percent))
    return rollout | {"auto": True} if row.expires_at else rollout


class Decision(NamedTuple):
    """What an automatic rollout is due to do: come to an `ending`, or else climb to `percent`."""

    ending: Ending | None
    percent: float
    reason: str
    progress: RolloutProgress


class Rollouts:
    def __init__(self, rows: GameRows, history: EventLog, aliases: Aliases) -> None:
        self._rows, self._history, self._aliases = rows, history, aliases

    def current(self) -> Rollout | None:
        return _read_rollout(row) if (row := self._row()) else None

    def progress(self) -> RolloutProgress | None:
        """How the rollout is doing, or else how the last one ended."""
        if row := self._row():
            return self._progress(row, self._counts(row))
        return event["progress"] if (event := self._history.latest("rollout_end")) else None

    def decide(self) -> Decision | None:
        """What the games so far call for, if the rollout is automatic."""
        if not (row := self._row()) or not row.expires_at:
            return None
        counts = self._counts(row)
        progress = self._progress(row, counts)
        figures = canary.describe(progress)
        if progress["verdict"] == "worse":
            return Decision("stopped", 0, f"It is clearly worse. {figures}", progress)
        if database_time(self._rows.connection) >= row.expires_at:
            return Decision("expired", 0, f"It was not decided in its time. {figures}", progress)
        if progress["verdict"] == "not_worse":
            return Decision("activated", 100, f"It is clearly not worse. {figures}", progress)
        share = canary.next_share(counts, row.step, row.percent)
        if share and self._compare(row, counts).on_course:
            return Decision(None, share, f"It is on course. {figures}", progress)
        return None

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

    def set(
        self,
        rollout: Rollout,
        reason: str | None,
        *,
        forced: bool = False,
        hours: float | None = None,
        progress: RolloutProgress | None = None,
    ) -> None:
        """Begin a rollout, or its next step. Without `hours`, it keeps any time limit."""
        before, version, percent = self._row(), rollout["version"], rollout["percent"]
        expires_at = before and before.expires_at
        if hours or not expires_at:
            now = database_time(self._rows.connection)
            expires_at = now + timedelta(hours=hours or canary.HOURS)
        move = {"from_version": self._aliases.resolve(ACTIVE), "to_version": version}
        step = self._history.add(
            "rollout", reason=reason, forced=forced, percent=percent, progress=progress, **move
        )
        self._rows.delete(rollouts)
        self._rows.insert(
            rollouts,
            version=version,
            percent=percent,
            first_step=before.first_step if before else step,
            step=step,
            expires_at=expires_at if rollout.get("auto") else None,
        )

    def end(
        self, ending: Ending, reason: str | None, progress: RolloutProgress | None = None
    ) -> None:
        """End any rollout. The history keeps the `progress` that decided it, or else the latest."""
        if row := self._row():
            progress = progress or self._progress(row, self._counts(row))
            ended = progress | {
                "ended": iso(database_time(self._rows.connection)),
                "ending": ending,
            }
            self._rows.delete(rollouts)
            self._history.add(
                "rollout_end", from_version=row.version, reason=reason, progress=ended
            )

    def stop(self, rollout: Rollout, expect: int | None, reason: str | None) -> None:
        """End the rollout and bar its version, so that no job brings it back."""
        if expect not in (None, rollout["version"]):
            raise Conflict(
                f"Version {rollout['version']} is being rolled out, so it is the one to take out, "
                f"and version {quote(expect)} was expected. Nothing was changed."
            )
        self.end("stopped", reason)
        self._aliases.bar(rollout["version"])

    def _row(self) -> AnyRow | None:
        return self._rows.first(select(rollouts))

    def _counts(self, row: AnyRow) -> list[canary.Count]:
        return [
            canary.Count(x.step, x.level, x.version, canary.Games(x.wins, x.draws, x.losses))
            for x in self._rows.all(select(tallies).where(tallies.c.step >= row.first_step))
        ]

    def _compare(self, row: AnyRow, counts: list[canary.Count]) -> canary.Comparison:
        return canary.compare(counts, row.version, self._aliases.resolve(ACTIVE))

    def _progress(self, row: AnyRow, counts: list[canary.Count]) -> RolloutProgress:
        totals: dict[tuple[int, str], canary.Games] = defaultdict(canary.Games)
        for each in sorted(counts, key=lambda each: (list(LEVELS).index(each.level), each.version)):
            totals[each.version, each.level] += each.games
        comparison = self._compare(row, counts)
        return RolloutProgress(
            version=row.version,
            percent=plain_percent(row.percent),
            auto=bool(row.expires_at),
            expires_at=row.expires_at and iso(row.expires_at),
            verdict=comparison.standing,
            difference=comparison.difference,
            results=[
                LevelResult(version=version, level=level, games=x.count, score=round(x.score, 4))
                for (version, level), x in totals.items()
            ],
            ended=None,
            ending=None,
        )
