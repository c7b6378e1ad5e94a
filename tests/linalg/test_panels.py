import numpy as np
import pytest
from numpy.testing import assert_allclose

from ridgebench.linalg.panels import reduce_to_band, triangular_inverse


@pytest.mark.parametrize("size", [1, 2, 32, 33, 257, 300])
@pytest.mark.parametrize("width", [1, 5, 32])
def test_factors_multiply_back(size, width):
    rows = np.random.default_rng(0).normal(size=(size, 2 * size))
    matrix = rows @ rows.T / size
    band, Q = reduce_to_band(matrix.copy(), width)
    assert_allclose(Q.T @ Q, np.eye(size), atol=1e-13)
    lower = sum(np.diag(band[k, : size - k], -k) for k in range(min(width + 1, size)))
    assert_allclose(Q @ (lower + np.tril(lower, -1).T) @ Q.T, matrix, atol=1e-13)
    factor = np.linalg.cholesky(matrix)
    assert_allclose(triangular_inverse(factor) @ factor, np.eye(size), atol=1e-13)
