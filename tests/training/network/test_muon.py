import pytest
import torch

from bestmove_training.network.muon import orthogonalise


@pytest.mark.parametrize("shape", [(8, 33), (64, 18)])
def test_a_step_keeps_its_singular_vectors_and_evens_out_their_weights(shape):
    torch.manual_seed(0)
    left, _, right = torch.linalg.svd(torch.randn(shape), full_matrices=False)
    uneven = left * torch.logspace(0, -1.5, min(shape)) @ right
    weights = left.T @ orthogonalise(uneven) @ right.T
    assert torch.allclose(weights, weights.diag().diag(), atol=1e-4)
    assert ((weights.diag() - 1).abs() < 0.35).all()
