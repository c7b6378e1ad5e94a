import numpy as np
from numpy.testing import assert_allclose

from ridgebench.solvers.margin.losses import LOGISTIC, Loss
from ridgebench.solvers.margin.proximal import proximal_newton


def test_a_row_far_on_the_wrong_side_is_brought_back():
    # Each row has its own column, so the optimum has the margin log(1/lasso − 1).
    signs, w = np.array([1.0, -1.0]), np.array([-245.0, 0.0])
    loss = Loss(LOGISTIC, signs, np.ones(2), np.zeros(2))
    proximal_newton(np.eye(2), loss, np.full(2, 0.01), np.zeros(2), w, 1e-10, 50)
    assert_allclose(w, signs * np.log(99), rtol=1e-6)
