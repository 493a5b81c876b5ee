"""Decides whether a model may take the place of the active one."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from bestmove.games.interface import AnyGame
from bestmove.grading.grades import Grade, exam_id
from bestmove_registry.errors import GateFailed
from bestmove_registry.records import Reason, Verdict

# How far from 0 a two-player model's outputs must go each way, and how far they may.
LEAST_REACH, MOST_REACH = 0.2, 1.5
LOPSIDED = 3  # how many times further they may go one way than the other


def is_current(game: AnyGame, grade: Grade) -> bool:
    """Whether this release would measure the same grade, so that it need not."""
    return grade["exam"] == exam_id(game)


@dataclass(frozen=True)
class Gate:
    """A game's gate, as it stands at one moment."""

    game: AnyGame
    active_version: int
    active_grade: Grade
    rolled_back: Collection[str]  # digests

    def judge(self, digest: str, grade: Grade) -> Verdict:
        reasons = list(self._reasons(digest, grade))
        return Verdict(passed=not reasons, reasons=reasons)

    def require(self, subject: str, digest: str, grade: Grade) -> None:
        if reasons := self.judge(digest, grade)["reasons"]:
            raise GateFailed(
                " ".join([f"{subject} fails the gate.", *(each["detail"] for each in reasons)]),
                {"reasons": reasons, "grade": grade, "active_grade": self.active_grade},
            )

    def _reasons(self, digest: str, grade: Grade) -> Iterator[Reason]:
        if digest in self.rolled_back:
            yield Reason(
                code="rolled_back",
                detail="An operator rolled it back, so only `force` with a reason puts it back.",
            )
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
        active = f"the active version {self.active_version}"
        if self.active_grade["exam"] != exam:
            yield _stale(f"The grade of {active}", self.active_grade, exam)
        elif round(self.active_grade["score"] - score, 5) > mark.tolerance:
            yield Reason(
                code="worse_than_active",
                detail=f"It scores {score:.2%} and {active} scores "
                f"{self.active_grade['score']:.2%}; the tolerance is {mark.tolerance:.0%}.",
            )


def _on_scale(lowest: float, highest: float) -> bool:
    less, more = sorted((-lowest, highest))
    return less >= max(LEAST_REACH, more / LOPSIDED) and more <= MOST_REACH


def _stale(subject: str, grade: Grade, exam: str) -> Reason:
    return Reason(
        code="stale_grade",
        detail=f"{subject} is from {grade['exam']}, not {exam}. A switch measures it again.",
    )
