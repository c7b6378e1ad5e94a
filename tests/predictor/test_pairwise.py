import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from ridgebench.predictor import KernelPairwisePredictor, LinearPairwisePredictor

rng = np.random.default_rng(0)
LEFT, MIDDLE, RIGHT = rng.normal(size=(5, 3)), rng.normal(size=(3, 4)), rng.normal(size=(6, 4))
ROWS, COLUMNS = np.indices(MIDDLE.shape).reshape(2, -1)
PREDICTORS = [
    LinearPairwisePredictor(MIDDLE),
    KernelPairwisePredictor(MIDDLE.ravel(order="F")),
    KernelPairwisePredictor(MIDDLE.ravel(order="F"), shape=(3, 4)),
    KernelPairwisePredictor(MIDDLE.ravel(), ROWS, COLUMNS),
]


@pytest.mark.parametrize("convert", [np.array, sparse.csr_matrix, np.ndarray.tolist])
@pytest.mark.parametrize("predictor", PREDICTORS)
def test_all_pairs_are_column_major_and_named_pairs_agree(predictor, convert):
    predictor, expected = pickle.loads(pickle.dumps(predictor)), LEFT @ MIDDLE @ RIGHT.T
    left, right = convert(LEFT), convert(RIGHT)
    assert_allclose(predictor.predict(left, right), expected.ravel(order="F"))
    for rows, columns in [([4, 0], [1, 1]), ([4, 0, 1] * 3, [5, 2, 0] * 3)]:
        assert_allclose(predictor.predict(left, right, rows, columns), expected[rows, columns])
    assert_allclose(predictor.predict(LEFT[2], right), expected[2])


@pytest.mark.parametrize("predictor", PREDICTORS)
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((LEFT, RIGHT[:, :3]), "X2|K2"),
        ((LEFT * np.nan, RIGHT), "X1|K1"),
        ((LEFT, RIGHT, [0]), "given together"),
        ((LEFT, RIGHT, [0], [0, 1]), "equally long"),
        ((LEFT, RIGHT, [5], [0]), "inds_X1pred"),
        ((LEFT, RIGHT, [0], [0.5]), "inds_X2pred"),
    ],
)
def test_mistakes_are_named(predictor, arguments, message):
    with pytest.raises(ValueError, match=message):
        predictor.predict(*arguments)


def test_swapped_kernels_are_refused():
    with pytest.raises(ValueError, match="K1 has 4 columns"):
        PREDICTORS[2].predict(RIGHT, LEFT)
