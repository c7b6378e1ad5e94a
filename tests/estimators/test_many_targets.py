"""Many targets, float32 and streamed rows give what small float64 problems and refitting give."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.metrics import make_scorer, r2_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import KFold, TimeSeriesSplit

from ridgebench.core import kernel_design, ridge_held_out, search
from ridgebench.estimators import (
    KernelRidge,
    KernelRidgeCV,
    Lasso,
    LinearRegression,
    Ridge,
    RidgeCV,
)
from ridgebench.kernel import Kernel
from ridgebench.learner import RLS
from ridgebench.solvers.ridge import basis, problem, spectral, target_blocks

ALPHAS = np.logspace(-3, 5, 12)


@pytest.fixture
def small_blocks(monkeypatch):
    for module in (problem, target_blocks):
        monkeypatch.setattr(module, "BLOCK_LABELS", 1000)
        monkeypatch.setattr(module, "FEWEST_BLOCK_TARGETS", 16)


def many_targets(rows, columns, targets=90):
    rng = np.random.default_rng(rows)
    X = rng.normal(size=(rows, columns)) * np.logspace(-1, 1, columns) + 30
    noise = np.logspace(-6, 3, targets) * rng.normal(size=(rows, targets))
    return X, (X - 30) @ rng.normal(size=(columns, targets)) + noise + 100


def refit(X, Y, weights, alpha, intercept=True):
    x_mean, y_mean = (intercept * np.average(A, axis=0, weights=weights) for A in (X, Y))
    scales = np.sqrt(weights)[:, None]
    U, s, Vt = np.linalg.svd((X - x_mean) * scales, full_matrices=False)
    W = Vt.T * (s / (s**2 + alpha)) @ (U.T @ ((Y - y_mean) * scales))
    return lambda rows: (rows - x_mean) @ W + y_mean


def refitted_search(X, Y, weights, cv, intercept=True):
    predictions, errors = np.full((len(ALPHAS), *Y.shape), np.nan), []
    for train, test in cv.split(X):
        for own, alpha in zip(predictions, ALPHAS, strict=True):
            own[test] = refit(X[train], Y[train], weights[train], alpha, intercept)(X[test])
        errors.append(np.average((predictions - Y)[:, test] ** 2, axis=1, weights=weights[test]))
    return predictions, np.mean(errors, axis=0)


@pytest.mark.parametrize("shape", [(70, 12), (40, 90)], ids=["tall", "wide"])
@pytest.mark.parametrize("cv", [KFold(4), KFold(10), TimeSeriesSplit(3)], ids=str)
@pytest.mark.parametrize("kind", ["plain", "weighted", "no intercept", "float32"])
def test_folds_match_refitting(small_blocks, shape, cv, kind):
    X, Y = many_targets(*shape)
    weights = np.arange(len(X)) % 4 * 1.5 if kind == "weighted" else np.ones(len(X))
    if kind == "float32":
        X, Y = X.astype(kind), Y.astype(kind)
    model = RidgeCV(ALPHAS, cv=cv, alpha_per_target=True, fit_intercept=kind != "no intercept")
    model.fit(X, Y, weights)
    assert model.coef_.dtype == model.cv_predictions_.dtype == Y.dtype

    rounding = 300 * max(np.finfo(Y.dtype).eps, 1e-11) * abs(Y).max(axis=0)
    X, Y = X.astype(float), Y.astype(float)
    predictions, errors = refitted_search(X, Y, weights, cv, model.fit_intercept)
    assert (abs(np.sqrt(-model.cv_scores_) - np.sqrt(errors)) < rounding).all()
    chosen = np.searchsorted(ALPHAS, model.alpha_), np.arange(Y.shape[1])
    assert errors[chosen] == pytest.approx(errors.min(axis=0), rel=1e-5)
    right = predictions[chosen[0], :, chosen[1]].T
    assert np.array_equal(np.isnan(right), np.isnan(model.cv_predictions_))
    assert (np.nanmax(abs(model.cv_predictions_ - right), axis=0) < rounding).all()
    for target in (0, 50, 89):
        own = refit(X, Y[:, [target]], weights, model.alpha_[target], model.fit_intercept)
        assert abs(model.predict(X)[:, target] - own(X)[:, 0]).max() < rounding[target]


@pytest.mark.parametrize("cv", [None, 3, 10])
@pytest.mark.parametrize(("targets", "per_target"), [(3, True), (70, False), (66, True)])
def test_r2_from_errors_is_scikit_learns(small_blocks, cv, targets, per_target):
    X, Y = many_targets(60, 5, targets)
    Y += np.random.default_rng(1).normal(size=Y.shape)
    Y[:, 0], Y[:20, 1] = 7.0, 2.0  # constant throughout, and within a fold
    weights = np.arange(len(X)) % 4 * 1.5
    ours, theirs = (
        RidgeCV(ALPHAS[::2], cv=cv, scoring=scoring, alpha_per_target=per_target).fit(X, Y, weights)
        for scoring in ("r2", make_scorer(r2_score))
    )
    assert ours.cv_fold_scores_ == pytest.approx(theirs.cv_fold_scores_, rel=1e-7)


def test_equal_eigenvalues():
    X = np.tile(np.eye(6), (8, 1))
    Y = np.random.default_rng(0).normal(size=(48, 70)) + X[:, :1]
    model = RidgeCV(ALPHAS, cv=4, alpha_per_target=True).fit(X, Y)
    errors = refitted_search(X, Y, np.ones(48), KFold(4))[1]
    assert -model.cv_scores_ == pytest.approx(errors, rel=1e-10)


@pytest.mark.parametrize("cv", [None, 4])
@pytest.mark.parametrize("per_target", [False, True])
@pytest.mark.parametrize(
    ("kind", "options"),
    [(RidgeCV, {}), (RidgeCV, {"penalty_factor": np.arange(8)}), (KernelRidgeCV, {"n_gammas": 2})],
)
def test_blocks_change_nothing(request, monkeypatch, cv, per_target, kind, options):
    X, Y = many_targets(60, 8)
    Y += np.random.default_rng(1).normal(size=Y.shape)
    with monkeypatch.context() as patch:
        patch.setattr(ridge_held_out, "_MANY_TARGETS", 1000)
        patch.setattr(ridge_held_out, "_FEWEST_TO_DIAGONALISE", 1000)
        whole = kind(cv=cv, alpha_per_target=per_target, **options).fit(X, Y)
    request.getfixturevalue("small_blocks")
    blocked = kind(cv=cv, alpha_per_target=per_target, **options).fit(X, Y)
    assert blocked.alpha_ == pytest.approx(whole.alpha_)
    assert blocked.cv_scores_ == pytest.approx(whole.cv_scores_, rel=1e-5)
    assert blocked.cv_predictions_ == pytest.approx(whole.cv_predictions_, abs=1e-4)
    assert blocked.predict(X) == pytest.approx(whole.predict(X), abs=1e-4)


@pytest.mark.parametrize("shape", [(200_000, 25), (400, 12_500)], ids=["tall", "wide"])
@pytest.mark.parametrize("model", [Ridge(), RidgeCV([1.0, 10.0]), Lasso(0.1)], ids=str)
def test_a_float32_memory_map_is_not_copied(tmp_path, shape, model):
    rng = np.random.default_rng(0)
    np.save(tmp_path / "X.npy", rng.random(shape, np.float32))
    X = np.load(tmp_path / "X.npy", mmap_mode="r")
    y = 3 * X[:, 0] + rng.normal(size=shape[0])
    right = model.fit(X.astype(float), y).predict(X[:5].astype(float))
    tracemalloc.start()
    predictions = model.fit(X, y).predict(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.5 * X.nbytes
    assert predictions[:5] == pytest.approx(right, abs=1e-10)


@pytest.mark.parametrize("columns", [2, 10], ids=["whitened", "unwhitened"])
@pytest.mark.parametrize("cv", [None, KFold(3), TimeSeriesSplit(2)], ids=str)
def test_a_streamed_reduced_set_matches_a_stored_one(monkeypatch, columns, cv):
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(1500, columns)), rng.integers(3, size=1500)
    y = np.sin(X[:, 0]) + 0.1 * rng.normal(size=1500)
    settings = {"gammas": [0.1], "n_basis": 40, "cv": cv}
    with monkeypatch.context() as patch:
        patch.setattr(kernel_design, "needs_whitening", lambda *problem: True)
        stored = KernelRidgeCV(ALPHAS, **settings).fit(X, y, weights)
    monkeypatch.setattr(kernel_design, "STORED_FEATURES", 0)
    monkeypatch.setattr(spectral, "_FOLD_VALUES", 5000)
    streamed = KernelRidgeCV(ALPHAS, **settings).fit(X, y, weights)
    assert streamed.cv_scores_ == pytest.approx(stored.cv_scores_, rel=1e-7)
    assert streamed.predict(X) == pytest.approx(stored.predict(X), abs=1e-7)
    single = KernelRidge(stored.alpha_, kernel="rbf", gamma=0.1, n_basis=40).fit(X, y, weights)
    assert single.predict(X) == pytest.approx(stored.predict(X), abs=1e-7)


def test_streamed_rows_are_computed_twice_however_many(monkeypatch):
    monkeypatch.setattr(kernel_design, "STORED_FEATURES", 0)
    for module in (search, ridge_held_out):
        monkeypatch.setattr(module, "PIECE_VALUES", 1)
    X, computed, matrix = np.random.default_rng(0).normal(size=(1500, 10)), [], Kernel.matrix
    monkeypatch.setattr(Kernel, "matrix", lambda *a: computed.append(len(a[1])) or matrix(*a))
    KernelRidgeCV(ALPHAS, gammas=[0.1], n_basis=40).fit(X, X[:, 0])
    assert sum(computed) // len(X) == 2


def test_an_unwhitened_reduced_set_solves_its_normal_equations(monkeypatch):
    monkeypatch.setattr(kernel_design, "STORED_FEATURES", 0)
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(400, 6)), rng.normal(size=400)
    K = rbf_kernel(X, X[:15], 0.2)
    learner = RLS(X, y, 2.0, "GaussianKernel", basis_vectors=X[:15], gamma=0.2)

    def fitted(rows):
        return K @ np.linalg.solve(K[rows].T @ K[rows] + 2 * K[:15], K[rows].T @ y[rows])

    assert learner.predict(X) == pytest.approx(fitted(np.arange(400)))
    assert learner.leave_one_out()[-1] == pytest.approx(fitted(np.arange(399))[-1])
    assert learner.holdout(range(300, 400)) == pytest.approx(fitted(np.arange(300))[300:])


def test_ill_conditioned_rows_beyond_memory(monkeypatch):
    x = np.linspace(1, 2, 3000)
    X, y = np.column_stack([x[:, None] ** np.arange(1, 7), 2 * x]), np.sin(9 * x)
    models = RidgeCV([1e-9, 1e-3]), LinearRegression()
    right = [model.fit(X, y).predict(X) for model in models], models[0].cv_scores_
    monkeypatch.setattr(basis, "fits_in_memory", lambda floats: False)
    for model, predictions in zip(models, right[0], strict=True):
        assert model.fit(X, y).predict(X) == pytest.approx(predictions, abs=1e-7)
    assert models[0].cv_scores_ == pytest.approx(right[1], rel=1e-7)


@pytest.mark.parametrize("unit", [2.0**-80, 2.0**60])
def test_the_unit_of_float32_targets_does_not_change_their_penalties(small_blocks, unit):
    X, Y = (values.astype(np.float32) for values in many_targets(70, 12))
    model = RidgeCV(ALPHAS, cv=4, alpha_per_target=True)
    expected = model.fit(X, Y).alpha_
    assert (model.fit(X, Y * unit).alpha_ == expected).all()


def test_least_squares_does_not_fit_the_rounding_of_sparse_float32():
    rng = np.random.default_rng(0)
    X = sparse.random_array((3000, 1000), density=0.005, rng=rng).toarray()
    y = X[:, 3] + rng.normal(size=3000)
    model = LinearRegression().fit(sparse.csr_array(X.astype(np.float32)), y)
    assert model.solver_ == "conjugate_gradient"
    X[:, 1] = np.where(X[:, 2] > 0, rng.random(3000), 0)
    X[:, 0] = X[:, 1] + X[:, 2]
    model.fit(sparse.csr_array(X.astype(np.float32)), y)
    assert np.abs(model.coef_ - LinearRegression().fit(X, y).coef_).max() < 1e-5
