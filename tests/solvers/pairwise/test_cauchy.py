import numpy as np
from numpy.testing import assert_allclose

from ridgebench.solvers.pairwise import cauchy


def test_expansion_is_short_and_exact_in_every_entry():
    x, z = np.geomspace(1e-3, 1e3, 2000), np.append(np.geomspace(1e-12, 1e12, 50), 0)
    nodes, left = cauchy.left_terms(x)
    assert len(nodes) < 150
    for penalty in (1e-15, 1.0, 1e15):
        expansion = left.T @ cauchy.right_terms(nodes, z, penalty)
        assert_allclose(expansion, penalty / (np.outer(x, z) + penalty), rtol=1e-13)
