"""Decides whether a model may take the place of the active one.

Each switch may lose a little to the last. So that those losses do not add up, a model is also
measured against the best that has been active.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bestmove.errors import UnknownModel
from bestmove.games.interface import AnyGame
from bestmove.grading import strength
from bestmove.grading.grades import Grade, exam_id
from bestmove_registry.errors import GateFailed, how_to_get_a_model
from bestmove_registry.records import Reason, Record, Verdict

# How far from 0 a two-player model's outputs must go each way, and how far they may.
LEAST_REACH, MOST_REACH = 0.2, 1.5
LOPSIDED = 3  # how many times further they may go one way than the other


def is_current(game: AnyGame, grade: Grade) -> bool:
    """Whether this release would measure the same grade, so that it need not."""
    return grade["exam"] == exam_id(game)


def fits(game: AnyGame, grade: Grade) -> bool:
    """A version belongs for good to the rules and the encoding that it was stored under."""
    return game.has_fingerprint(grade.get("rules"))


def require_fit(game: AnyGame, record: Record) -> None:
    if not fits(game, record.grade):
        raise UnknownModel(
            f"Version {record.version} of {game.id} is for other rules or another encoding than "
            f"the game has now. {how_to_get_a_model(game)}"
        )


class Rival(NamedTuple):
    """A version that a model is measured against."""

    version: int
    digest: str
    grade: Grade


def best_of(game: AnyGame, rivals: Iterable[Rival]) -> list[Rival]:
    """The highest score and the highest strength, among grades that still compare."""
    current = [each for each in rivals if is_current(game, each.grade)]
    keys = (lambda x: x.grade["score"]), (lambda x: x.grade.get("strength", x.grade["score"]))
    tops = (max(current, key=key) for key in keys if current)
    return list({each.version: each for each in tops}.values())


def stale_contenders(game: AnyGame, rivals: Sequence[Rival]) -> list[Rival]:
    """Those that an earlier exam put near the top. The highest, and then the oldest, come first."""
    ranked = sorted(rivals, key=lambda each: (-each.grade["score"], each.version))
    near = (
        x for x in ranked if x.grade["score"] >= ranked[0].grade["score"] - game.pass_mark.tolerance
    )
    return [each for each in near if not is_current(game, each.grade)]


@dataclass(frozen=True)
class Gate:
    """A game's gate, as it stands at one moment."""

    game: AnyGame
    active: Rival | None  # none that fits, in a game that is not built in
    best: Sequence[
        Rival
    ]  # by score and by strength, of those that were active and stayed in favour
    rolled_back: Collection[str]  # digests

    def judge(self, digest: str, grade: Grade) -> Verdict:
        reasons = list(self._reasons(digest, grade))
        return Verdict(passed=not reasons, reasons=reasons)

    def require(self, subject: str, digest: str, grade: Grade) -> None:
        if reasons := self.judge(digest, grade)["reasons"]:
            raise GateFailed(
                " ".join([f"{subject} fails the gate.", *(each["detail"] for each in reasons)]),
                {
                    "reasons": reasons,
                    "grade": grade,
                    "active_grade": self.active and self.active.grade,
                },
            )

    def _reasons(self, digest: str, grade: Grade) -> Iterator[Reason]:
        if digest in self.rolled_back:
            yield Reason(
                code="rolled_back",
                detail="An operator rolled it back or stopped its rollout, so only `force` with "
                "a reason puts it back.",
            )
        if not fits(self.game, grade):
            detail = "The game's rules or encoding have changed since it was stored."
            yield Reason(code="rules_changed", detail=detail)
            return
        exam, mark, score = exam_id(self.game), self.game.pass_mark, grade["score"]
        if grade["exam"] != exam:
            yield _stale("Its grade", grade, exam)
            return
        if self.game.players and not _on_scale(*grade["outputs"]):
            lowest, highest = grade["outputs"]
            yield Reason(
                code="wrong_scale",
                detail=f"Its outputs run from {lowest:.3g} to {highest:.3g}, and must run from -1, "
                "where the mover loses, to 1. For a chance of winning p, give 2p - 1.",
            )
        if score < mark.floor:
            yield Reason(
                code="below_floor",
                detail=f"Its score of {score:.2%} is below the floor of {mark.floor:.0%}.",
            )
        if grade.get("alone", 0) < grade.get("floor", 0):
            yield Reason(
                code="below_floor",
                detail=f"With no search it scores {grade['alone']:.2%}, and the floor is "
                f"{grade['floor']:.1%}, which is well above chance. Train it for longer.",
            )
        if not self.active or digest != self.active.digest:
            yield from self._against_active(grade)
            yield from self._against_best(grade)

    def _against_active(self, grade: Grade) -> Iterator[Reason]:
        if not self.active:
            return
        active = f"the active version {self.active.version}"
        if not is_current(self.game, self.active.grade):
            yield _stale(f"The grade of {active}", self.active.grade, exam_id(self.game))
        elif detail := self._shortfall(grade, self.active, active):
            yield Reason(code="worse_than_active", detail=detail)

    def _against_best(self, grade: Grade) -> Iterator[Reason]:
        for rival in (each for each in self.best if each != self.active):
            name = f"version {rival.version}, the best that has been active,"
            if detail := self._shortfall(grade, rival, name):
                yield Reason(code="worse_than_best", detail=detail)
                return

    def _shortfall(self, ours: Grade, rival: Rival, name: str) -> str | None:
        score, allowed = rival.grade["score"], self.game.pass_mark.tolerance
        if round(score - ours["score"], 5) > allowed:
            return (
                f"It scores {ours['score']:.2%} and {name} scores {score:.2%}; the tolerance is "
                f"{allowed:.0%}."
            )
        mine, theirs = ours.get("strength", 0), rival.grade.get("strength", 0)
        if round(theirs - mine, 5) > (allowed := strength.tolerance(self.game)):
            return (
                f"Its strength is {mine:.1%} and {name} has {theirs:.1%}; the tolerance is "
                f"{allowed:.0%}."
            )
        return None


def _on_scale(lowest: float, highest: float) -> bool:
    less, more = sorted((-lowest, highest))
    return less >= max(LEAST_REACH, more / LOPSIDED) and more <= MOST_REACH


def _stale(subject: str, grade: Grade, exam: str) -> Reason:
    return Reason(
        code="stale_grade",
        detail=f"{subject} is from {grade['exam']}, not {exam}. A switch measures it again.",
    )
