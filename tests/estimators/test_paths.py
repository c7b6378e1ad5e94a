import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn import linear_model

from ridgebench.estimators import enet_path, lasso_path

RNG = np.random.default_rng(0)
X = RNG.normal(size=(30, 45)) + RNG.normal(size=(30, 1))
y = X[:, :4] @ [1, 2, -4, 0.5] + RNG.normal(size=30)


@pytest.mark.parametrize("l1_ratio", [0.3, 1.0])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csc_matrix])
def test_equals_scikit_learn(l1_ratio, layout):
    alphas, coefficients, gaps = enet_path(layout(X), y, l1_ratio=l1_ratio, eps=0.01)
    peer = linear_model.enet_path(X, y, l1_ratio=l1_ratio, eps=0.01, tol=1e-12, max_iter=10**6)
    assert_allclose(alphas, peer[0])
    assert_allclose(coefficients, peer[1], atol=1e-7)
    assert gaps.shape == (100,) and gaps.max() < 1e-10


@pytest.mark.parametrize("positive", [False, True])
def test_the_grid_starts_where_the_model_empties(positive):
    _, coefficients, _, rounds = lasso_path(
        X, y, n_alphas=40, positive=positive, return_n_iter=True
    )
    assert not coefficients[:, 0].any() and coefficients[:, 1].any()
    assert (coefficients.min() >= 0) == positive
    assert len(rounds) == 40


def test_given_alphas_come_back_descending_from_any_start():
    alphas, coefficients, _ = lasso_path(X, y, alphas=[0.1, 1.0, 0.5], coef_init=np.ones(45))
    assert alphas.tolist() == [1.0, 0.5, 0.1]
    assert_allclose(coefficients, lasso_path(X, y, alphas=alphas)[1], atol=1e-9)


@pytest.mark.parametrize("width", [300, 1500])
def test_a_start_on_far_more_columns_than_rows(width):
    wide = np.random.default_rng(1).normal(size=(30, width))
    started = lasso_path(wide, y, alphas=[0.01], coef_init=np.ones(width))
    assert_allclose(started[1], lasso_path(wide, y, alphas=[0.01])[1], atol=1e-9)


def test_weights_equal_repeated_rows():
    counts = np.arange(30) % 3
    weighted = lasso_path(X, y, alphas=9, sample_weight=counts)
    repeated = lasso_path(X.repeat(counts, axis=0), y.repeat(counts), alphas=9)
    assert_allclose(weighted[0], repeated[0])
    assert_allclose(weighted[1], repeated[1], atol=1e-9)


@pytest.mark.parametrize(
    ("message", "options"),
    [
        ("alphas", {"alphas": [-1.0]}),
        ("alphas", {"alphas": []}),
        ("alphas", {"alphas": 0}),
        ("not both", {"alphas": 5, "n_alphas": 5}),
        ("eps", {"eps": 2}),
        ("coef_init", {"coef_init": [1.0]}),
        ("y must be one target", {"y": np.ones((30, 2))}),
        ("X holds NaN", {"X": X * np.nan}),
        ("X must be a matrix", {"X": X[:, :0]}),
    ],
)
def test_mistakes_name_the_argument(message, options):
    with pytest.raises(ValueError, match=message):
        lasso_path(**{"X": X, "y": y, **options})


def test_a_path_too_large_for_memory_is_refused():
    with pytest.raises(MemoryError, match="fewer alphas"):
        lasso_path(X, y, alphas=10**12)
    with pytest.raises(MemoryError, match="fewer columns"):
        lasso_path(sparse.csr_array((30, 10**12)), y)


def test_eps_is_refused_beside_listed_alphas():
    with pytest.raises(ValueError, match="eps sets the end"):
        lasso_path([[0], [1]], [0, 1], alphas=[1, 2], eps=0.1)
