"""The Muon optimiser, in float32.

It steps along each matrix's momentum with all singular values brought near 1. On solitaire that
halves the mistakes that Adam leaves in the same time. `torch.optim.Muon` works in bfloat16, which
on a processor without it takes 300 ms for one layer of 256 by 256.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

MOMENTUM = 0.9
NEWTON_SCHULZ = (3.4445, -4.775, 2.0315)  # the coefficients of x, x³ and x⁵
ITERATIONS = 5
ADAM_SIZE = 0.2  # the typical entry of Adam's step, matched so that one learning rate suits both


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Iterable[Tensor]) -> None:
        super().__init__(matrices, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]  # it takes no closure
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - MOMENTUM)
                direction = orthogonalise(matrix.grad.lerp(momentum, MOMENTUM))
                matrix.sub_(direction, alpha=group["lr"] * ADAM_SIZE * max(matrix.shape) ** 0.5)


def orthogonalise(matrix: Tensor) -> Tensor:
    if len(matrix) > len(matrix.T):
        return orthogonalise(matrix.T).T
    linear, cubic, quintic = NEWTON_SCHULZ
    matrix = matrix / (matrix.square().sum().sqrt() + 1e-9)
    for _ in range(ITERATIONS):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(
            gram.addmm(gram, gram, beta=cubic, alpha=quintic), matrix, beta=linear
        )
    return matrix
