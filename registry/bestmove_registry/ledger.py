"""Which of a game's versions are served, and which may be. Each change also writes its history."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Row, delete, insert, select

from bestmove_registry.db.tables import (
    aliases,
    barred,
    events,
    iso,
    labels,
    rollouts,
    versions,
)
from bestmove_registry.errors import Conflict, GateFailed
from bestmove_registry.gate import Gate, Rival, best_of, fits, require_pass
from bestmove_registry.history import live_rollouts
from bestmove_registry.labels import has_tag
from bestmove_registry.matches import Results
from bestmove_registry.records import ACTIVE, Ancestor, Elo, Record, Rollout, Switch
from bestmove_registry.versions import RECORD, StoredVersions

RIVAL = versions.c.version, versions.c.digest, versions.c.grade
MAX_LINEAGE = 100


class Ledger(StoredVersions):
    # Records

    def record(self, model: int | str) -> Record:
        return self._records([self._row(model, *RECORD)])[0]

    def records(
        self, limit: int, before: int | None, tag: str | None, digest: str | None
    ) -> list[Record]:
        query = select(*RECORD)
        if digest is not None:
            query = query.where(versions.c.digest.startswith(digest))
        if tag is not None:
            tagged = self._rows(select(labels.c.version, labels.c.tags))
            query = query.where(versions.c.version.in_(r[0] for r in tagged if has_tag(r[1], tag)))
        return self._records(self._page(query, versions.c.version, limit, before))

    def _records(self, rows: list[Row[*tuple[Any, ...]]]) -> list[Record]:
        results = Results(self._connection, self._game)
        gate, stored, ratings = self._gate(results), self.digests(), self._ratings(results)
        parents = {
            r.version: r.parent for r in self._rows(select(labels.c.version, labels.c.parent))
        }
        wanted = select(labels).where(labels.c.version.in_(row.version for row in rows))
        labelled = {row.version: row for row in self._rows(wanted)}
        return [
            _record(
                row,
                gate,
                labelled.get(row.version),
                _lineage(row.version, parents, stored),
                ratings.get(row.digest),
            )
            for row in rows
        ]

    # Aliases

    def point(
        self, alias: str, version: int | None, event: str, reason: str | None, **details: bool
    ) -> Switch:
        """Move an alias, or with no `version` remove it. `details` are for the history."""
        previous, key = self.aliases().get(alias), {"game": self._game.id, "alias": alias}
        if alias == ACTIVE:
            self._end_rollout("the active version changed")
            # What is live, or has been since its rollback, is barred no longer.
            live = select(versions.c.digest).where(versions.c.version.in_([previous, version]))
            for row in self._rows(live):
                self._unbar(row.digest)
        self._connection.execute(delete(aliases).filter_by(**key))
        if version:
            self._connection.execute(insert(aliases).values(**key, version=version))
        move = {"alias": alias, "from_version": previous, "to_version": version}
        self._note(event, reason=reason, **details, **move)
        return Switch(alias, version, previous)

    def trail(self) -> list[int]:
        """Where one rollback after another would take `active`."""
        trail: list[int] = []
        for event in self._rows(select(events).filter_by(alias=ACTIVE).order_by("id")):
            if event.event == "rollback":
                trail.pop()
            elif event.from_version:
                trail.append(event.from_version)
        return trail[::-1]

    def rollback_target(self) -> int:
        """The version that serves everyone after a rollback, or `Conflict` if there is none."""
        if self.rollout():
            return self.aliases()[ACTIVE]
        trail, stays = self.trail(), f"Version {self.aliases().get(ACTIVE)} stays."
        if not trail:
            raise Conflict(f"No switch of {self._game.id} is left to undo. {stays}")
        would = f"A rollback would go to version {trail[0]} of {self._game.id}"
        if trail[0] not in self.digests().values():
            raise Conflict(f"{would}, which was pruned. Activate another version instead.")
        if not fits(self._game, self._row(trail[0], versions.c.grade).grade):
            raise Conflict(f"{would}, which is for other rules than the game has now. {stays}")
        return trail[0]

    # The rollout

    def rollout(self) -> Rollout | None:
        return live_rollouts(self._connection).get(self._game.id)

    def roll_out(self, rollout: Rollout, reason: str | None, forced: bool) -> None:
        move = {"from_version": self.aliases()[ACTIVE], "to_version": rollout["version"]}
        since = self._note(
            "rollout", reason=reason, forced=forced, percent=rollout["percent"], **move
        )
        self._connection.execute(delete(rollouts).filter_by(game=self._game.id))
        self._connection.execute(
            insert(rollouts).values(game=self._game.id, since=since, **rollout)
        )

    def stop_rollout(self, rollout: Rollout, reason: str | None) -> None:
        """End the rollout and bar its version, so that no job brings it back."""
        self._end_rollout(reason)
        self.bar(rollout["version"])

    def _end_rollout(self, reason: str | None) -> None:
        if ended := self.rollout():
            self._connection.execute(delete(rollouts).filter_by(game=self._game.id))
            self._note("rollout_end", from_version=ended["version"], reason=reason)

    # The gate

    def admit(self, record: Record, *, force: bool) -> None:
        """A refusal is noted, then raised. Not even force admits damaged bytes, or other rules."""
        self.model(record.version)
        try:
            if not force or not fits(self._game, record.grade):
                subject, active = f"Version {record.version} of {self._game.id}", self._active()
                require_pass(subject, record.gate, record.grade, active.grade if active else None)
        except GateFailed as refusal:
            move = {"from_version": self.aliases().get(ACTIVE), "to_version": record.version}
            self._note("refused", reason=str(refusal), **move)
            raise

    def gate(self) -> Gate:
        return self._gate(Results(self._connection, self._game))

    def _gate(self, results: Results) -> Gate:
        rivals = self.rivals()
        best = (
            self._last_gain(rivals) if self._game.judged_by_match else best_of(self._game, rivals)
        )
        return Gate(self._game, self._active(), best, self.barred(), results.current)

    def _active(self) -> Rival | None:
        live = Rival(*self._row(ACTIVE, *RIVAL)) if ACTIVE in self.aliases() else None
        return live if live and fits(self._game, live.grade) else None

    def _last_gain(self, rivals: list[Rival]) -> list[Rival]:
        """A switch from before gains were told counts as one. With none, it is the oldest rival."""
        gains = select(events.c.to_version).filter_by(alias=ACTIVE, event="switch")
        latest_first = gains.where(events.c.gain.is_not(False)).order_by(events.c.id.desc())
        by_version = {each.version: each for each in rivals}
        standing = [by_version[at] for (at,) in self._rows(latest_first) if at in by_version]
        return standing[:1] or rivals[-1:]

    def _ratings(self, results: Results) -> dict[str, Elo]:
        oldest = self.oldest() if self._game.judged_by_match else None
        return results.ratings(oldest) if oldest else {}

    def oldest(self) -> Rival | None:
        """The first stored version that is for the game's present rules."""
        rows = self._connection.execute(
            select(*RIVAL).filter_by(game=self._game.id).order_by("version")
        )
        with rows:
            return next((Rival(*row) for row in rows if fits(self._game, row.grade)), None)

    def rivals(self) -> list[Rival]:
        """The versions that have been active and were not rolled back, newest first."""
        served = select(events.c.to_version).filter_by(game=self._game.id, alias=ACTIVE)
        query = select(*RIVAL).where(versions.c.version.in_(served))
        query = query.where(versions.c.digest.not_in(self.barred()))
        rows = self._rows(query.order_by(versions.c.version.desc()))
        return [Rival(*row) for row in rows if fits(self._game, row.grade)]

    def barred(self) -> list[str]:
        # A stored registry may list the live one too.
        live = select(versions.c.digest).filter_by(
            game=self._game.id, version=self.aliases().get(ACTIVE)
        )
        others = select(barred).where(barred.c.digest.not_in(live))
        return [row.digest for row in self._rows(others.order_by("digest"))]

    def bar(self, version: int) -> None:
        digest = self._row(version, versions.c.digest).digest
        self._unbar(digest)  # a forced rollout leaves its version barred
        self._connection.execute(insert(barred).values(game=self._game.id, digest=digest))

    def _unbar(self, digest: str) -> None:
        self._connection.execute(delete(barred).filter_by(game=self._game.id, digest=digest))


def _lineage(
    version: int | None, parents: Mapping[Any, str | None], stored: Mapping[str, int]
) -> list[Ancestor]:
    """Cards are their pushers' word, and may even go round in a circle."""
    found: dict[str, int | None] = {}
    while (digest := parents.get(version)) and digest not in found and len(found) < MAX_LINEAGE:
        found[digest] = version = stored.get(digest)
    return [Ancestor(digest=digest, version=version) for digest, version in found.items()]


def _record(
    row: Row[*tuple[Any, ...]],
    gate: Gate,
    labelled: Row[*tuple[Any, ...]] | None,
    lineage: list[Ancestor],
    rating: Elo | None,
) -> Record:
    name = row.card.get("name")
    return Record(
        game=row.game,
        version=row.version,
        digest=row.digest,
        name=name if isinstance(name, str) else None,
        size=row.size,
        created_at=iso(row.created_at),
        card=row.card,
        grade=row.grade,
        gate=gate.judge(row.digest, row.grade),
        lineage=lineage,
        rating=rating,
        notes=labelled.notes if labelled else "",
        tags=labelled.tags if labelled else {},
        metadata=labelled.metadata if labelled else {},
    )
