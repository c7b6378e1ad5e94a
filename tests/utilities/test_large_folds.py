import numpy as np
import pytest

from ridgebench.utilities.cross_validation import _FEW_ROWS, random_folds


@pytest.mark.parametrize("rows", [_FEW_ROWS, _FEW_ROWS + 1, 1003])
def test_both_routes_deal_every_row_once_and_follow_the_seed(rows):
    folds = random_folds(rows, 7, 0)
    assert sorted(row for fold in folds for row in fold) == list(range(rows))
    assert list(map(len, folds)) == list(map(len, np.array_split(range(rows), 7)))
    assert folds == random_folds(rows, 7, 0) != random_folds(rows, 7, 1)
