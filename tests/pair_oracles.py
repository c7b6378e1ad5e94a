"""Plain refitting for the learners on pairs and the rankers."""

import mpmath
import numpy as np
from hypothesis import strategies as st

seeds = st.integers(0, 2**32 - 1)


def gaussian(rows, other=None):
    rows = np.asarray(rows, float).reshape(len(rows), -1)
    other = rows if other is None else np.asarray(other, float).reshape(len(other), -1)
    return np.exp(-((rows[:, None] - other) ** 2).sum(axis=2))


@st.composite
def pair_problems(draw):
    """Return a learner's keywords, both kernel matrices and Y: tall, wide or short of rank."""
    rng = np.random.default_rng(draw(seeds))
    sides = [rng.normal(size=(draw(st.integers(3, 6)), draw(st.integers(1, 7)))) for _ in "12"]
    if draw(st.booleans()):
        sides[0][1] = sides[0][0]
    K1, K2 = (side @ side.T for side in sides)
    keywords = {"K1": K1, "K2": K2} if draw(st.booleans()) else {"X1": sides[0], "X2": sides[1]}
    return keywords, K1, K2, rng.normal(size=(len(K1), len(K2)))


def refit(K, y, held, penalty):
    """Predict the rows `held` by kernel ridge on the others."""
    kept = np.setdiff1d(np.arange(len(K)), held)
    dual = np.linalg.solve(K[np.ix_(kept, kept)] + penalty * np.eye(len(kept)), y[kept])
    return K[np.ix_(held, kept)] @ dual


def precise(values):
    """Return an array of mpmath numbers; compute with it under `mpmath.workdps`."""
    return np.vectorize(mpmath.mpf, otypes=[object])(np.asarray(values, float))


def precise_solve(matrix, right):
    inverse = np.array((mpmath.matrix(matrix.tolist()) ** -1).tolist())
    return inverse @ right


def precise_refit(K, y, held, penalty):
    kept = np.setdiff1d(np.arange(len(K)), held)
    system = K[np.ix_(kept, kept)] + precise(penalty * np.eye(len(kept)))
    return K[np.ix_(held, kept)] @ precise_solve(system, y[kept])


def precise_kernels(keywords):
    if "K1" in keywords:
        return precise(keywords["K1"]), precise(keywords["K2"])
    return tuple(precise(keywords[name]) @ precise(keywords[name]).T for name in ("X1", "X2"))


_POINTS = np.array([[0.0], [1], [2], [3]])
_OTHER = np.array([[1.0, 0], [1, 2], [0, 1]])
_LONE_FEATURE = np.array([[1.0, 2, 0], [3, 1, 0], [1, 1, 0], [2, 5, 7]])
HARD_LABELS = np.array([[1.0, 4, 2], [3, 0, 1], [2, 2, 7], [5, 1, 3]])
HARD_SIDES = {
    "large offset": ({"X1": _POINTS + 1.7e9, "X2": _OTHER}, 1.0),
    "large scale": ({"X1": _POINTS * 1e8, "X2": _OTHER * 1e8}, 1.0),
    "large scale, as kernels": ({"K1": _POINTS @ _POINTS.T * 1e16, "K2": gaussian(_OTHER)}, 1.0),
    "graded columns": ({"X1": (_LONE_FEATURE + _POINTS) * [1, 1e17, 1], "X2": _OTHER}, 1e-3),
    "leverage near 1": ({"K1": gaussian(_POINTS), "K2": gaussian(_OTHER)}, 1e-15),
    "a feature of one row": ({"X1": _LONE_FEATURE * 1e6, "X2": np.eye(3) + 1}, 2.0**-15),
    "duplicate rows": ({"K1": gaussian([0, 0, 1, 2]), "K2": gaussian(_OTHER)}, 1e-14),
    "all zero": ({"X1": _POINTS * 0, "X2": _OTHER}, 1.0),
}
