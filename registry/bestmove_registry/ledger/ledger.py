"""One game's part of the registry, inside one transaction, and the changes that span concepts."""

from contextlib import suppress

from sqlalchemy import Connection

from bestmove.games.game import AnyGame
from bestmove_registry.arguments import check_new_alias
from bestmove_registry.canary import STEPS
from bestmove_registry.db.tables import iso
from bestmove_registry.errors import Conflict, GateFailed
from bestmove_registry.gate import (
    Gate,
    Rival,
    best_of,
    fits,
    require_fit,
    require_pass,
    stale_contenders,
)
from bestmove_registry.ledger.aliases import Aliases
from bestmove_registry.ledger.history import EventLog
from bestmove_registry.ledger.labels import Labels
from bestmove_registry.ledger.results import Results
from bestmove_registry.ledger.rollouts import Rollouts
from bestmove_registry.ledger.rows import AnyRow, GameRows
from bestmove_registry.ledger.versions import Versions
from bestmove_registry.records import ACTIVE, Ending, Listing, Record, Rollout, Switch, holds_back


class Ledger:
    """Reads and changes one game's rows, as `Registry` describes, logging changes as `actor`."""

    def __init__(self, connection: Connection, game: AnyGame, actor: str) -> None:
        self._game, self._rows = game, GameRows(connection, game)
        self.history = EventLog(self._rows, actor)
        self.labels = Labels(self._rows, self.history)
        self.versions = Versions(self._rows, self.history, self.labels)
        self.aliases = Aliases(self._rows, self.history, self.versions)
        self.rollouts = Rollouts(self._rows, self.history, self.aliases)

    # Reading

    def record(self, model: int | str) -> Record:
        return self._records([self.versions.row(self.aliases.resolve(model))])[0]

    def listing(
        self, limit: int, before: int | None, tag: str | None, digest: str | None
    ) -> Listing:
        tagged, target = None if tag is None else self.labels.tagged(tag), None
        with suppress(Conflict):
            target = self._rollback_target()
        return Listing(
            aliases=self.aliases.all(),
            versions=self._records(self.versions.page(limit, before, tagged, digest)),
            rolled_back=self.aliases.barred(),
            best=[each.version for each in self._best()],
            rollout=self.rollouts.current(),
            rollback_to=target,
        )

    def _records(self, rows: list[AnyRow]) -> list[Record]:
        numbers, results = [row.version for row in rows], Results(self._rows)
        gate, labels = self.gate(results), self.labels.of(numbers)
        lineages = self.labels.lineages(numbers, self.versions.digests())
        oldest = self.versions.oldest() if self._game.exam.by_match else None
        ratings = results.ratings(oldest) if oldest else {}
        return [
            Record(
                game=row.game,
                version=row.version,
                digest=row.digest,
                name=name if isinstance(name := row.card.get("name"), str) else None,
                size=row.size,
                created_at=iso(row.created_at),
                card=row.card,
                grade=row.grade,
                gate=gate.judge(row.digest, row.grade),
                lineage=lineages[row.version],
                rating=ratings.get(row.digest),
                notes=labels[row.version].notes,
                tags=labels[row.version].tags,
                metadata=labels[row.version].metadata,
            )
            for row in rows
        ]

    # The gate

    def gate(self, results: Results | None = None) -> Gate:
        played = (results or Results(self._rows)).current
        return Gate(self._game, self._active(), self._best(), self.aliases.barred(), played)

    def rivals(self) -> list[Rival]:
        """The versions that have been active and are not barred, newest first."""
        barred, served = self.aliases.barred(), self.versions.fitting(self.history.served())
        return [each for each in served if each.digest not in barred]

    def _active(self) -> Rival | None:
        version = self.aliases.all().get(ACTIVE)
        return next(iter(self.versions.fitting([version])), None) if version else None

    def _best(self) -> list[Rival]:
        """The best rivals by grade. With matches it is the last gain, or else the oldest rival."""
        rivals = self.rivals()
        if not self._game.exam.by_match:
            return best_of(self._game, rivals)
        by_version = {each.version: each for each in rivals}
        gains = [by_version[at] for at in self.history.gains() if at in by_version]
        return gains[:1] or rivals[-1:]

    def _admit(self, record: Record, *, force: bool) -> None:
        """Put a version through the gate, recording a refusal in the history before raising it.

        `force` skips the gate, except for damaged bytes or a model for other rules.
        """
        self.versions.model(record.version)
        if force and fits(self._game, record.grade):
            return
        subject, active = f"Version {record.version} of {self._game.id}", self._active()
        try:
            require_pass(subject, record.gate, record.grade, active.grade if active else None)
        except GateFailed as refusal:
            move = {"from_version": self.aliases.all().get(ACTIVE), "to_version": record.version}
            self.history.add("refused", reason=str(refusal), **move)
            raise

    # Changes

    def switch(
        self, alias: str, version: int, expect: int | None, reason: str | None, force: bool
    ) -> Switch:
        current, record = self.aliases.all().get(alias), self.record(version)
        if current == version:
            return Switch(alias, version, current)
        if current is None:
            check_new_alias(alias)
        self.aliases.require_at(alias, expect)
        if alias != ACTIVE:
            self.versions.model(version)  # no alias may point at damaged bytes
            require_fit(self._game, record)
            return self.aliases.point(alias, version, "switch", reason=reason)
        if not force:
            self.rollouts.require_none_but(version)
        self._admit(record, force=force)
        if rollout := self.rollouts.current():
            ending: Ending = "activated" if rollout["version"] == version else "replaced"
            self.rollouts.end(ending, "the active version changed")
        details = {"reason": reason, "forced": force, "gain": record.gate["gain"]}
        return self.aliases.point(ACTIVE, version, "switch", **details)

    def rollback(self, expect: int, reason: str | None) -> Switch:
        active = self.aliases.resolve(ACTIVE)
        if rollout := self.rollouts.current():
            self.rollouts.stop(rollout, expect, reason)
            self.history.add("rollback", from_version=expect, to_version=active, reason=reason)
            return Switch(ACTIVE, active, expect)
        self.aliases.require_at(ACTIVE, expect)
        self.versions.model(target := self._rollback_target())
        switch = self.aliases.point(ACTIVE, target, "rollback", reason=reason)
        self.aliases.bar(active)
        return switch

    def _rollback_target(self) -> int:
        """The version that serves everyone after a rollback, or `Conflict` if there is none."""
        if self.rollouts.current():
            return self.aliases.resolve(ACTIVE)
        trail, stays = self.history.trail(), f"Version {self.aliases.all().get(ACTIVE)} stays."
        if not trail:
            raise Conflict(f"No switch of {self._game.id} is left to undo. {stays}")
        would = f"A rollback would go to version {trail[0]} of {self._game.id}"
        if trail[0] not in self.versions.digests().values():
            raise Conflict(f"{would}, which was pruned. Activate another version instead.")
        if not self.versions.fitting(trail[:1]):
            raise Conflict(f"{would}, which is for other rules than the game has now. {stays}")
        return trail[0]

    def roll_out(
        self,
        version: int,
        percent: float | None,
        *,
        auto: bool,
        hours: float | None,
        expect: int | None,
        reason: str | None,
        force: bool,
    ) -> Rollout:
        record, current = self.record(version), self.rollouts.current()
        require_fit(self._game, self.record(ACTIVE))
        self.rollouts.require_may_begin(version, expect)
        if (
            percent is None
        ):  # an automatic rollout goes on from where it is, if it can compare there
            percent = current["percent"] if current and current["percent"] % 100 else STEPS[0]
        wanted = Rollout(version=version, percent=percent)
        if auto:
            wanted["auto"] = True
        if current != wanted or hours:
            self._admit(record, force=force or holds_back(current, version, percent, auto))
            self.rollouts.set(wanted, reason, forced=force, hours=hours)
        return self.rollouts.current() or wanted

    def advance_rollout(self) -> None:
        """Carry out what an automatic rollout's games call for. It met the gate when it began."""
        if not (decision := self.rollouts.decide()):
            return
        ending, percent, reason, progress = decision
        version = progress["version"]
        if not ending:
            self.rollouts.set(
                Rollout(version=version, percent=percent, auto=True), reason, progress=progress
            )
            return
        self.rollouts.end(ending, reason, progress)
        if ending == "stopped":
            self.aliases.bar(version)
        elif ending == "activated":
            self.switch(ACTIVE, version, None, reason, not self.record(version).gate["passed"])

    def stop_rollout(self, expect: int | None, reason: str | None) -> Rollout | None:
        if rollout := self.rollouts.current():
            self.rollouts.stop(rollout, expect, reason)
        elif expect is not None and self.versions.row(expect).digest not in self.aliases.barred():
            raise Conflict(
                f"Version {expect} is not being rolled out, and was not stopped. Nothing was "
                "changed; the history shows what became of it."
            )
        return rollout

    def prunable(self, keep: int, rollbacks: int | None) -> list[int]:
        """The versions to prune: all but the newest `keep`, and those that are still needed.

        Aliases, the rollout, the gate and the next `rollbacks` rollbacks each need theirs.
        """
        stored = sorted(self.versions.digests().values(), reverse=True)
        # The next version is numbered from the newest, so that one always stays.
        needed = {*stored[:1], *self.aliases.all().values(), *self.history.trail()[:rollbacks]}
        if rollout := self.rollouts.current():
            needed.add(rollout["version"])
        contenders = stale_contenders(self._game, self.rivals())
        needed |= {each.version for each in (*self._best(), *contenders)}
        return sorted({*stored[keep:]} - needed)
