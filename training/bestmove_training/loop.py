"""The training loop that every method shares."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import process_time
from typing import Any, TypeAlias

import numpy as np
import torch

from bestmove_training import goals
from bestmove_training.distributed import ALONE, Crew
from bestmove_training.learners import Learner
from bestmove_training.settings import Plan, QLearning, methods

CURVE_POINTS = 40

Point: TypeAlias = dict[str, float]
"""One `round` on the learning curve, with the method's figures and the goal's."""


@dataclass
class Progress:
    """All that a run has to remember, apart from its learner."""

    rounds: int = 0
    episodes: int = 0
    seconds: float = 0  # of the processor
    curve: list[Point] = field(default_factory=list)
    solution: list[int] | None = None  # the first game that was solved from the opening
    kept: dict[str, Any] | None = None  # the learner, when it last was at its goal
    kept_round: int | None = None


@dataclass
class Run:
    plan: Plan
    learner: Learner
    crew: Crew = ALONE
    progress: Progress = field(default_factory=Progress)

    @property
    def reached(self) -> bool:
        """Whether it has got to where `until` says, or else to the game's goal."""
        if self.plan.until == "first-solution":
            return self.progress.solution is not None
        return self.progress.kept is not None

    @property
    def failed(self) -> bool:
        """Settings of one's own make an experiment, which can fail only where `until` is set."""
        plan = self.plan
        usual = plan.settings == methods(plan.game)[plan.method] and not self._baseline
        return (usual or plan.until is not None) and not self.reached

    @property
    def _baseline(self) -> bool:
        """A table in a large game is run for its curve, and is not expected to get anywhere."""
        return isinstance(self.plan.settings, QLearning)

    @property
    def over(self) -> bool:
        early = self.plan.until is not None and self.reached
        return early or self.progress.rounds == self.plan.settings.rounds

    def __iter__(self) -> Iterator[Progress]:
        """Do the remaining rounds, pausing after each. The same seed gives the same weights."""
        with _one_plain_thread():
            while not self.over:
                started = process_time()
                self._do_round()
                self.progress.seconds += sum(self.crew.gather(process_time() - started))
                yield self.progress

    def finish(self) -> None:
        """Go back to the last time that the learner was at its goal, since play can slip."""
        if self.progress.kept is not None:
            self.learner.load(self.progress.kept)

    def _do_round(self) -> None:
        plan, progress, total = self.plan, self.progress, self.plan.settings.rounds
        # A round has its own dice, so a resumed run needs none from before.
        helping = [] if self.crew.leads else [self.crew.rank]
        rng = np.random.default_rng([plan.seed, progress.rounds, *helping])
        played = self.learner.learn(rng, (progress.rounds + 0.5) / total)
        progress.rounds += 1
        for part in self.crew.gather(played):
            progress.episodes += part.episodes
            progress.solution = progress.solution or part.solution
        if (total - progress.rounds) % math.ceil(total / CURVE_POINTS) and not self.over:
            if self._baseline:
                progress.curve.append({"round": progress.rounds, **played.figures})
            return
        standing = self.crew.from_leader(lambda: goals.measure(self.learner))
        progress.curve.append({"round": progress.rounds, **played.figures, **standing.figures})
        # An early success is luck, and would be a poor trade for the later, stronger network.
        if standing.reached and (plan.until == "goal" or 2 * progress.rounds > total):
            progress.kept, progress.kept_round = self.learner.save(), progress.rounds


@contextmanager
def _one_plain_thread() -> Iterator[None]:
    torch.set_num_threads(1)  # with more, the order of sums and so the weights would vary
    # Moments for dead units shrink into denormals, which would slow every step.
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)  # it is the processor's setting, not torch's alone
