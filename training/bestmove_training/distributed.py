"""The processes that share one run under `torchrun`. Without it, a group is one process.

Each gathers its own part of each round's data, and all take the same step along the mean of their
gradients. The first one leads: it alone reads and writes files.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import torch
from torch import Tensor, distributed

T = TypeVar("T")


@dataclass(frozen=True)
class ProcessGroup:
    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def part(self, whole: int) -> int:
        """This process's share of `whole` games. With several processes, each gets at least one."""
        return max(1, len(range(self.rank, whole, self.size))) if self.size > 1 else whole

    def gather(self, mine: T) -> list[T]:
        """Wait for all the processes, and return each one's value, the leader's first."""
        everyone: list[Any] = [mine] * self.size
        if self.size > 1:
            distributed.all_gather_object(everyone, mine)
        return everyone

    def from_leader(self, work: Callable[[], T]) -> T:
        """Only the leader does the work, and all get its result."""
        return cast(T, self.gather(work() if self.leads else None)[0])

    def average(self, tensors: Iterable[Tensor]) -> None:
        """Replace each tensor, in place, with its mean over the processes."""
        if self.size > 1:
            parts = list(tensors)
            whole = torch.cat([part.flatten() for part in parts]).cpu() / self.size
            distributed.all_reduce(whole)
            means = torch.split(whole, [part.numel() for part in parts])
            for part, mean in zip(parts, means, strict=True):
                part.copy_(mean.view_as(part))


SINGLE_PROCESS = ProcessGroup()


@contextmanager
def joined_group() -> Iterator[ProcessGroup]:
    if not distributed.is_torchelastic_launched():
        yield SINGLE_PROCESS
        return
    distributed.init_process_group("gloo")
    try:
        yield ProcessGroup(distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
