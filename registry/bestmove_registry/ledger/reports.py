"""The finished games that a site's own server reports, stored without the writers' lock."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from sqlalchemy import Connection, delete, func, select

from bestmove_registry.canary import Games
from bestmove_registry.db import Database, schema
from bestmove_registry.db.tables import aliases, events, reports, rollouts, tallies
from bestmove_registry.records import ACTIVE

KEPT_SEEDS = 100_000  # of each game
PRUNE_EVERY = 1000  # reports that this process has stored
RESULTS = {"win": Games(wins=1), "draw": Games(draws=1), "loss": Games(losses=1)}


class Report(NamedTuple):
    game: str
    seed: int | None  # None only in a report that is not stored
    version: int
    level: str
    result: Literal["win", "draw", "loss"]  # for the engine


class Reports:
    """Rows are written in the order of their keys, so that no two writers can deadlock."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._until_prune: dict[str, int] = defaultdict(int)  # by game

    def add(self, batch: Sequence[Report]) -> list[Report]:
        """Store reports in one transaction. Returns those whose game and seed are new."""
        if not batch:
            return []
        firsts = {(each.game, str(each.seed)): each for each in reversed(batch)}
        now = datetime.now(UTC)
        rows = [{"game": game, "seed": seed, "at": now} for game, seed in sorted(firsts)]
        insert = self._database.upsert(reports).on_conflict_do_nothing()
        with schema.transaction(self._database, write=True, lock=False) as connection:
            stored = connection.execute(insert.returning(reports.c.game, reports.c.seed), rows)
            new = [firsts[game, seed] for game, seed in stored]
            self._tally(connection, new)
        for each in new:
            self._until_prune[each.game] -= 1
        return new

    def prune(self) -> None:
        """Now and then, forget the oldest seeds, and the tallies of rollouts that have ended."""
        for game in [game for game, left in self._until_prune.items() if left < 0]:
            self._until_prune[game] = PRUNE_EVERY
            newest_first = select(reports.c.at).filter_by(game=game).order_by(reports.c.at.desc())
            oldest_kept = newest_first.offset(KEPT_SEEDS).limit(1).scalar_subquery()
            last_end = select(func.max(events.c.id)).filter_by(game=game, event="rollout_end")
            under_way = select(rollouts.c.first_step).filter_by(game=game).scalar_subquery()
            first_kept = func.coalesce(under_way, last_end.scalar_subquery())
            with schema.transaction(self._database, write=True, lock=False) as connection:
                connection.execute(
                    delete(reports).filter_by(game=game).where(reports.c.at < oldest_kept)
                )
                connection.execute(
                    delete(tallies).filter_by(game=game).where(tallies.c.step < first_kept)
                )

    def _tally(self, connection: Connection, new: list[Report]) -> None:
        """Count the games of each rollout's version, and of the active one beside it."""
        query = select(rollouts, aliases.c.version.label("active")).where(
            aliases.c.game == rollouts.c.game, aliases.c.alias == ACTIVE
        )
        under_way = {row.game: row for row in connection.execute(query)}
        counts: dict[tuple[str, int, str, int], Games] = defaultdict(Games)
        for each in new:
            if (rollout := under_way.get(each.game)) and each.version in (
                rollout.version,
                rollout.active,
            ):
                counts[each.game, rollout.step, each.level, each.version] += RESULTS[each.result]
        keys = tallies.primary_key.columns.keys()
        rows = [dict(zip(keys, key, strict=True)) | vars(counts[key]) for key in sorted(counts)]
        if rows:
            insert = self._database.upsert(tallies)
            sums = {name: tallies.c[name] + insert.excluded[name] for name in vars(Games())}
            connection.execute(insert.on_conflict_do_update(index_elements=keys, set_=sums), rows)
