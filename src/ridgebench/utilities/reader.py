"""Read sparse data, folds, query ids and preferences from text files.

Files may be packed (.gz, .bz2, .xz), and `#` starts a comment. Errors name file, line and cause.
"""

import re
from collections.abc import Iterator

import numpy as np

from ridgebench.support.arrays import Floats, Indices, Matrix
from ridgebench.support.inputs import as_count
from ridgebench.support.memory import require_memory
from ridgebench.utilities.text_file import FileName, TextFile, as_text

_COMMENT = re.compile(r"#.*")
# Longer indices would be rounded where they are written as floats.
_LARGEST_INDEX = 2**53


def read_svmlight(
    fname: FileName, fdim: int | None = None
) -> tuple[Matrix, Floats, list[str] | None]:
    """Read lines of `label [qid:id] index:value ...`, with features counted from 1.

    Returns a CSR matrix, the labels, and each row's id or None. Labels joined by `|` become
    columns. `fdim` fixes the number of features, and any beyond it are dropped.
    """
    X, Y, qids = _read_rows(fname, fdim, labelled=True)
    return X, Y[:, 0] if Y.shape[1] == 1 else Y, qids


def read_sparse(fname: FileName, fdim: int | None = None) -> Matrix:
    """Read lines of `index:value ...`, with features counted from 0, into a CSR matrix.

    An empty line is a row of zeros. `fdim` fixes the number of features, as in `read_svmlight`.
    """
    return _read_rows(fname, fdim, labelled=False)[0]


def read_folds(fname: FileName) -> list[list[int]]:
    """Read one fold a line, as row indices counted from 0."""
    return list(_index_lists(TextFile(fname)))


def read_preferences(fname: FileName) -> Indices:
    """Read one pair of row indices a line, the preferred one first, into a (pairs, 2) array."""
    return np.array(list(_index_lists(TextFile(fname), size=2)), np.intp)


def read_qids(fname: FileName) -> list[str]:
    """Read one id a line. `cross_validation.map_ids` turns the ids into folds."""
    return list(filter(None, map(str.strip, _lines(TextFile(fname)))))


def _read_rows(
    fname: FileName, fdim: int | None, labelled: bool
) -> tuple[Matrix, Floats, list[str] | None]:
    # Imported here, since it loads numba.
    from ridgebench.utilities.sparse_rows import read_rows

    width = None if fdim is None else as_count(fdim, "fdim")
    if width is not None:
        require_memory(width, f"A model with a weight for each of {width:,} features", "check fdim")
    return read_rows(TextFile(fname), width, labelled=labelled)


def _lines(file: TextFile) -> list[str]:
    text = _COMMENT.sub("", as_text(file.text))
    file.require_data(len(text.strip()))
    return text.split("\n")


def _index_lists(file: TextFile, size: int | None = None) -> Iterator[list[int]]:
    for number, line in enumerate(_lines(file), 1):
        if not (words := line.split()):
            continue
        is_plain = line.isascii() and "".join(words).isdigit() and max(map(len, words)) < 16
        indices = list(map(int, words)) if is_plain else [_index(file, number, w) for w in words]
        if size is not None and len(indices) != size:
            raise file.error(number, f"expected {size} row indices, found {len(indices)}")
        if len(set(indices)) < len(indices):
            raise file.error(number, "a row index stands more than once")
        yield indices


def _index(file: TextFile, line: int, word: str) -> int:
    """Read an index that is written as a float, as `numpy.savetxt` does by default."""
    try:
        if (value := float(word)).is_integer() and 0 <= value < _LARGEST_INDEX:
            return int(value)
    except ValueError:
        pass
    cause = "is not a row index; these are whole numbers from 0 on, separated by spaces"
    raise file.error(line, f"{word[:60]!r} {cause}")
