"""The training loop that every method shares."""

import math
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeAlias
from zlib import crc32

import numpy as np
import torch

from bestmove_training import goals
from bestmove_training.distributed import SINGLE_PROCESS, ProcessGroup
from bestmove_training.learners import Learner
from bestmove_training.settings import Plan, methods

CURVE_POINTS = 40

Point: TypeAlias = dict[str, float]
"""One `round` on the learning curve, with the method's figures and the goal's."""


@dataclass
class Progress:
    """All that a run has to remember, apart from its learner."""

    rounds: int = 0
    episodes: int = 0
    seconds: float = 0  # CPU time
    curve: list[Point] = field(default_factory=list)
    solution: list[int] | None = None  # the first game that was solved from the opening
    kept: dict[str, Any] | None = None  # the learner's saved state from when it last met its goal
    kept_round: int | None = None


@dataclass
class Run:
    plan: Plan
    learner: Learner
    group: ProcessGroup = SINGLE_PROCESS
    progress: Progress = field(default_factory=Progress)

    @property
    def reached(self) -> bool:
        """Whether the run has met its `until` condition or, without one, the game's goal."""
        if self.plan.until == "first-solution":
            return self.progress.solution is not None
        return self.progress.kept is not None

    @property
    def failed(self) -> bool:
        """Whether the run has missed a goal that it was required to reach.

        That is required with `until`, or with a built-in game's defaults and no parent model,
        unless the method is a baseline. The gate judges other runs.
        """
        plan = self.plan
        usual = plan.settings == methods(plan.game)[plan.method] and not plan.settings.baseline
        return (
            (usual and plan.game.built_in and not plan.parent) or plan.until is not None
        ) and not self.reached

    @property
    def over(self) -> bool:
        early = self.plan.until is not None and self.reached
        return early or self.progress.rounds == self.plan.settings.rounds

    def __iter__(self) -> Iterator[Progress]:
        """Do the remaining rounds, pausing after each. The same seed gives the same weights."""
        with _one_plain_thread():
            while not self.over:
                started = _cpu_seconds()
                self._do_round()
                self.progress.seconds += sum(self.group.gather(_cpu_seconds() - started))
                yield self.progress

    def finish(self) -> None:
        """Restore the learner from the last time that it met its goal, since it can regress."""
        if self.progress.kept is not None:
            self.learner.load(self.progress.kept)

    def _do_round(self) -> None:
        plan, progress, total = self.plan, self.progress, self.plan.settings.rounds
        # Each round's generator is seeded afresh, so a checkpoint need not hold its state.
        helping = [] if self.group.leads else [self.group.rank]
        # Mix in the parent's digest, or successive runs with one seed would all play the same
        # games.
        inherited = [crc32(plan.parent.digest.encode())] if plan.parent else []
        rng = np.random.default_rng([plan.seed, progress.rounds, *helping, *inherited])
        played = self.learner.learn(rng, (progress.rounds + 0.5) / total)
        progress.rounds += 1
        for part in self.group.gather(played):
            progress.episodes += part.episodes
            progress.solution = progress.solution or part.solution
        if (total - progress.rounds) % math.ceil(total / CURVE_POINTS) and not self.over:
            if plan.settings.baseline:
                progress.curve.append({"round": progress.rounds, **played.figures})
            return
        check = self.group.from_leader(lambda: goals.measure(self.learner))
        progress.curve.append({"round": progress.rounds, **played.figures, **check.figures})
        # An early success is luck, and would be a poor trade for the later, stronger network.
        late = progress.rounds == total if plan.parent else 2 * progress.rounds > total
        if check.reached and (plan.until == "goal" or late):
            progress.kept, progress.kept_round = self.learner.save(), progress.rounds


def _cpu_seconds() -> float:
    """The CPU time of this process, and of the forks that have played games for it."""
    return sum(os.times()[:4])


@contextmanager
def _one_plain_thread() -> Iterator[None]:
    torch.set_num_threads(1)  # with more, the order of sums and so the weights would vary
    # The optimiser's moments for dead units shrink into denormals, which would slow every step.
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)  # it is the processor's setting, not torch's alone
