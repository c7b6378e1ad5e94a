import numpy as np
import pytest
from scipy import sparse

from workflow.benchmarks import exchange
from workflow.benchmarks.judges import close, each, identical, no_worse


@pytest.mark.parametrize("ours", [[1, 2.001], [1, np.nan], [1, np.inf], [1], [], [2, 1]])
def test_close_refuses(ours):
    assert not close()(None, ours, np.array([1.0, 2.0])).agrees


def test_close_is_relative_and_takes_lists_of_arrays():
    assert close()(None, [np.array([1e9 + 1]), np.array([[2e9]])], [1e9, 2e9]).agrees
    assert not close()(None, [2e-9], [1e-9]).agrees
    assert not close()(None, [], []).agrees


@pytest.mark.parametrize(
    ("ours", "theirs", "agrees"),
    [
        (1, 2, True),
        (1.001, 1, False),
        (-2, -1, True),
        (-1, -2, False),
        (np.nan, 1, False),
        (np.inf, 1, False),
    ],
)
def test_only_our_objective_must_be_as_good(ours, theirs, agrees):
    assert no_worse(lambda data, answer: answer)(None, ours, theirs).agrees is agrees


def test_every_part_must_pass():
    assert not each(close(), close())(None, [1e9, 1.0], [1e9, 1.1]).agrees


def test_identical_sees_where_sparse_entries_stand():
    assert not identical(None, sparse.csr_matrix([[1, 0]]), sparse.csr_matrix([[0, 1]])).agrees


def test_exchange_keeps_values(tmp_path):
    X = sparse.csr_array([[0.0, 0.1, 0.0]])
    exchange.save({"X": X, "parts": [np.arange(3), np.float64(0.1), "text"]}, tmp_path / "value")
    loaded = exchange.load(tmp_path / "value")
    assert loaded["X"].shape == (1, 3) and (loaded["X"] != X).nnz == 0
    assert loaded["parts"][0].tolist() == [0, 1, 2] and loaded["parts"][1:] == [0.1, "text"]
