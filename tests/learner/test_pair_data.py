"""What every learner on pairs does with its arguments."""

import pickle
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from ridgebench.learner import CGKronRLS, KronRLS, TwoStepRLS

X1, X2 = np.array([[0.0, 1], [1, 2], [3, 1]]), np.array([[1.0], [2]])
Y = np.array([1.0, 3, 2, 5, 4, 0])
COMPLETE = [KronRLS, partial(TwoStepRLS, regparam1=1, regparam2=1)]
SAMPLED = partial(CGKronRLS, label_row_inds=[0, 1, 2] * 2, label_col_inds=[0, 0, 0, 1, 1, 1])
each_learner = pytest.mark.parametrize("learner", [*COMPLETE, SAMPLED])


@each_learner
@pytest.mark.parametrize(
    "convert", [np.ndarray.tolist, sparse.coo_array, np.uint8, np.float32, np.asfortranarray]
)
def test_ordinary_input_works(learner, convert):
    expected = learner(X1=X1, X2=X2, Y=Y).predict(X1, X2)
    ours = learner(X1=convert(X1), X2=convert(X2), Y=convert(Y[:, None]))
    assert_allclose(ours.predict(convert(X1), convert(X2)), expected)


@each_learner
@pytest.mark.parametrize("sides", [{"X1": X1, "X2": X2}, {"K1": X1 @ X1.T, "K2": X2 @ X2.T}])
def test_inputs_are_neither_changed_nor_aliased(learner, sides):
    given = {name: values.copy() for name, values in {**sides, "Y": Y}.items()}
    trained, expected = learner(**given), learner(**sides, Y=Y).predict(*sides.values())
    for name, values in {**sides, "Y": Y}.items():
        assert_array_equal(given[name], values)
        given[name][:] = 9
    assert_array_equal(trained.predict(*sides.values()), expected)
    assert_array_equal(pickle.loads(pickle.dumps(trained)).predict(*sides.values()), expected)


@each_learner
@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"X1": X1, "X2": X2, "regparm": 1}, TypeError, "regparm"),
        ({"X1": X1, "K2": np.eye(2)}, TypeError, "X1 and X2, or K1 and K2"),
        ({"X1": X1 * np.nan, "X2": X2}, ValueError, "X1 holds NaN"),
        ({"X1": X1 * 1e80, "X2": X2 * 1e80}, ValueError, "X1 and X2 are too large"),
        ({"X1": X1, "X2": X2, "Y": Y[:5]}, ValueError, "Y must"),
        ({"K1": np.eye(3), "K2": [[1, 2], [2, 1]]}, ValueError, "K2 .* semi-definite"),
        ({"K1": np.tri(3), "K2": np.eye(2)}, ValueError, "K1 .* symmetric"),
        ({"K1": X1, "K2": np.eye(2)}, ValueError, "K1 must be a square"),
        ({"X1": sparse.csr_array((3, 10**12)), "X2": X2}, MemoryError, "K1 and K2"),
    ],
)
def test_mistakes_are_named(learner, arguments, error, message):
    with pytest.raises(error, match=message):
        learner(**{"Y": Y, **arguments})


@pytest.mark.parametrize("learner", COMPLETE)
def test_faint_predictions_keep_their_digits(learner):
    K1, K2 = X1 @ X1.T, X2 @ X2.T
    K = np.kron(K2, K1) * 1e-24  # to first order, the hat matrix
    ours = learner(K1=K1 * 1e-12, K2=K2 * 1e-12, Y=Y).in_sample_loo()
    assert_allclose(ours, K @ Y - K.diagonal() * Y, rtol=1e-9)


@pytest.mark.parametrize("learner", COMPLETE)
def test_transposed_labels_are_refused(learner):
    with pytest.raises(ValueError, match=r"Y must .* transposed"):
        learner(X1=X1, X2=X2, Y=Y.reshape(2, 3))
