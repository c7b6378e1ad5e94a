"""Check the scanner's tokens and assemble them into a matrix, labels and query ids."""

import math
import re
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ridgebench.support.arrays import Floats, Indices, Matrix
from ridgebench.support.memory import require_memory
from ridgebench.support.threads import map_in_threads
from ridgebench.utilities.scanner import LABEL, MALFORMED, QID, ROW_END, scan
from ridgebench.utilities.text_file import TextFile, as_text

# The tokens of this much text stay in cache.
_BLOCK_BYTES = 2**18
_WORD = re.compile(rb"[^ \t\n#]{0,60}")
_NUMBER = re.compile(rb"\|?(?:\d+:)?([^ \t\n#|]+)")
_QID = re.compile(rb"qid:([^ \t\n#]+)")


class _Tokens(NamedTuple):
    """Features' columns and values; and the other tokens, called marks, which frame the rows."""

    columns: Indices
    values: Floats
    row_sizes: Indices
    marks: Indices
    mark_values: Floats
    mark_starts: Indices


def read_rows(
    file: TextFile, width: int | None, *, labelled: bool
) -> tuple[Matrix, Floats, list[str] | None]:
    """Return the matrix, (rows, outputs) labels and ids. Labelled files count features from 1."""
    blocks = map_in_threads(lambda span: _read_block(file, span, width, labelled), _spans(file))
    file.require_data(sum(len(block.row_sizes) for block in blocks))
    tokens = blocks[0] if len(blocks) == 1 else _Tokens(*map(np.concatenate, zip(*blocks)))  # noqa: B905
    del blocks
    frame = _common_frame(file, tokens)
    labels = tokens.mark_values.reshape(-1, len(frame))[:, frame == LABEL]
    qids = None
    if QID in frame:
        starts = tokens.mark_starts[len(frame) - 2 :: len(frame)].tolist()
        qids = [as_text(_matched(_QID, file, start, 1)) for start in starts]
    row_starts = np.zeros(len(labels) + 1, np.intp)
    tokens.row_sizes.cumsum(out=row_starts[1:])
    if width is None:
        width = int(tokens.columns.max(initial=-1)) + 1
    X = sparse.csr_matrix((tokens.values, tokens.columns, row_starts), (len(labels), width))
    X.sort_indices()
    X.eliminate_zeros()
    return X, labels, qids


def _spans(file: TextFile) -> list[slice]:
    """Cut the text into blocks of whole lines."""
    edges = [0]
    while edges[-1] < len(file.text):
        edges.append(file.text.find(b"\n", edges[-1] + _BLOCK_BYTES) + 1 or len(file.text))
    return list(map(slice, edges, edges[1:]))


def _read_block(file: TextFile, span: slice, width: int | None, labelled: bool) -> _Tokens:
    keys, values, starts = _scan_block(file, span, labelled)
    is_mark = keys < 0
    first_index = int(labelled)
    if labelled and not keys.all():
        cause = "has index 0, but this format counts features from 1"
        raise _token_error(file, starts[(keys == 0).argmax()], cause)
    if (~is_mark[1:] & (keys[1:] <= keys[:-1])).any():
        _refuse_repeats(file, keys, starts)
    largest = int(keys.max(initial=0))
    if width is None:
        job = f"A model with a weight for each feature up to index {largest:,} of {file.name}"
        require_memory(largest, job, "renumber the features, or pass fdim to drop the highest")
    elif largest >= width + first_index:
        kept = keys < width + first_index
        keys, values, starts, is_mark = keys[kept], values[kept], starts[kept], is_mark[kept]
    features, marks = (~is_mark).nonzero()[0], is_mark.nonzero()[0]
    kinds = keys[marks]
    ends = (kinds == ROW_END).nonzero()[0]
    # A row's features stand between its end and the mark before that.
    row_sizes = marks[ends] - np.concatenate(([-1], marks))[ends] - 1
    columns = (keys[features] - first_index).astype(np.int32 if largest < 2**31 else np.int64)
    return _Tokens(columns, values[features], row_sizes, kinds, values[marks], starts[marks])


def _scan_block(file: TextFile, span: slice, labelled: bool) -> tuple[Indices, Floats, Indices]:
    """Return the keys, finite values and positions in the file of well-formed tokens."""
    text = np.frombuffer(file.text, np.uint8)[span]
    require_memory(3 * len(text), f"The longest line of {file.name}", "check its line ends")
    keys, starts = np.empty((2, len(text)), np.intp)
    values = np.empty(len(text))
    count = scan(text, labelled, keys, values, starts)
    keys, values, starts = keys[:count], values[:count], starts[:count]
    starts += span.start
    if count and keys[-1] == MALFORMED:
        is_label = labelled and (count == 1 or keys[-2] == ROW_END)
        expected = "a label" if is_label else "index:value with a whole index"
        cause = f"is not {expected}; numbers must be finite, written as in 1.5 or -2e3"
        raise _token_error(file, starts[-1], cause + " and separated by spaces")
    for token in np.isnan(values).nonzero()[0]:
        values[token] = float(_matched(_NUMBER, file, starts[token], 1))
        if math.isinf(values[token]):
            raise _token_error(file, starts[token], "is too large for float64")
    return keys, values, starts


def _refuse_repeats(file: TextFile, keys: Indices, starts: Indices) -> None:
    """Let features stand in any order, but only once in a row."""
    stretch = (keys < 0).cumsum()
    order = np.lexsort((keys, stretch))
    repeated = (np.diff(keys[order]) == 0) & (np.diff(stretch[order]) == 0)
    if repeated.any():
        raise _token_error(file, starts[order[1:][repeated].min()], "repeats a feature index")


def _common_frame(file: TextFile, tokens: _Tokens) -> Indices:
    """Return the first row's marks, after checking that every row has the same."""
    frame = tokens.marks[: (tokens.marks == ROW_END).argmax() + 1]
    repeats = len(tokens.marks) // len(frame) + 1
    differs = tokens.marks != np.tile(frame, repeats)[: len(tokens.marks)]
    if differs.any():
        labels = np.count_nonzero(frame == LABEL)
        raise file.error(
            file.line_at(tokens.mark_starts[differs.argmax()]),
            f"every row must have {labels} label(s) and {'a' if QID in frame else 'no'} qid, "
            "as the first has",
        )
    return frame


def _matched(pattern: re.Pattern[bytes], file: TextFile, start: int, group: int = 0) -> bytes:
    match = pattern.match(file.text, start)
    return match[group] if match else b""


def _token_error(file: TextFile, start: int, cause: str) -> ValueError:
    return file.error(file.line_at(start), f"{as_text(_matched(_WORD, file, start))!r} {cause}")
