"""Set a table as LaTeX (booktabs) and as Markdown, with mean ± error and the best in bold."""

import math
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from ridgebench.suite.report.latex import escape
from ridgebench.suite.report.markup import markdown_text

BEST = {"lowest": min, "highest": max}


class Number(NamedTuple):
    """A cell that reads (mean ± error) × 10^exponent, where the last two may be empty."""

    mean: str
    error: str = ""
    exponent: str = ""
    bold: bool = False


Cell = str | Number


def numbers(
    means: Sequence[float],
    errors: Sequence[float] = (),
    best: str = "",
    decimals: int | None = None,
) -> list[Cell]:
    """Round numbers that are compared with each other, such as a row, to the same decimals.

    `best` is "lowest" or "highest", and all that print as the best does are bold. An error of NaN
    is left out. By default there are three digits, and up to two more to show the errors.
    """
    errors = errors if len(errors) else [math.nan] * len(means)
    places = _decimals(means, errors) if decimals is None else decimals
    cells = [_number(*pair, places, decimals is None) for pair in zip(means, errors, strict=True)]
    pairs = [pair for pair in zip(means, cells, strict=True) if isinstance(pair[1], Number)]
    if not best or not pairs:
        return cells
    winner = BEST[best](pairs)[1]
    return [
        cell._replace(bold=True) if isinstance(cell, Number) and cell[::2] == winner[::2] else cell
        for cell in cells
    ]


def as_latex(header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    """Return a tabular, which needs the package booktabs."""
    cells = [list(map(_latex, row)) for row in (header, *rows)]
    return tabular(cells, _alignments(header, rows), booktabs=True)


def as_markdown(header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    cells = [list(map(_markdown, row)) for row in (header, *rows)]
    return markdown_table(cells, _alignments(header, rows))


def tabular(rows: Sequence[Sequence[str]], sides: str, *, booktabs: bool) -> str:
    """Lay out cells of LaTeX source, the header first. `sides` has an l or r for each column."""
    rules = ("toprule", "midrule", "bottomrule") if booktabs else ("hline",) * 3
    top, middle, bottom = (f"\\{rule}" for rule in rules)
    header, *body = (" & ".join(row) + r" \\" for row in rows)
    lines = [rf"\begin{{tabular}}{{{sides}}}", top, header, middle, *body, bottom, r"\end{tabular}"]
    return "\n".join(lines) + "\n"


def markdown_table(rows: Sequence[Sequence[str]], sides: str) -> str:
    """Lay out cells of Markdown source, as `tabular` does those of LaTeX."""
    columns = []
    for side, *cells in zip(sides, *rows, strict=True):
        width = max(3, *map(len, cells))
        header, *body = (cell.ljust(width) if side == "l" else cell.rjust(width) for cell in cells)
        columns.append([header, "-" * (width - 1) + ("-" if side == "l" else ":"), *body])
    return "".join(f"| {' | '.join(line)} |\n" for line in zip(*columns, strict=True))


def _decimals(means: Sequence[float], errors: Sequence[float]) -> int:
    if all(x.is_integer() for x in map(float, (*means, *errors)) if math.isfinite(x)):
        return 0
    places = 2 - _magnitude(means)
    return min(max(0, places, min(places + 2, -_magnitude(errors))), 6)


def _magnitude(values: Iterable[float]) -> int:
    sizes = [abs(value) for value in values if value and math.isfinite(value)]
    return math.floor(math.log10(median(sizes))) if sizes else 0


def _number(mean: float, error: float, places: int, may_scale: bool) -> Cell:
    if not math.isfinite(mean):
        return "NaN" if math.isnan(mean) else str(mean)
    size, exponent = max(abs(mean), error), ""
    would_vanish = size < 10 ** (1 - places) and mean != round(mean, places)
    if may_scale and (would_vanish or size >= 1e7):
        exponent = str(_magnitude([size]))
        mean, error, places = mean / float(f"1e{exponent}"), error / float(f"1e{exponent}"), 2
    return Number(f"{mean:z.{places}f}", f"{error:.{places}f}" if error >= 0 else "", exponent)


def _alignments(header: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    columns = zip(header, *rows, strict=True)
    return "".join("r" if Number in map(type, cells) else "l" for cells in columns)


def _spelled(cell: Number, plus_minus: str, power: str) -> str:
    text = f"{cell.mean} {plus_minus} {cell.error}" if cell.error else cell.mean
    if cell.exponent:
        return (f"({text})" if cell.error else text) + power % cell.exponent
    return text


def _latex(cell: Cell) -> str:
    if isinstance(cell, str):
        return escape(cell)
    text = _spelled(cell, r"\pm", r"\times10^{%s}")
    return rf"$\mathbf{{{text}}}$" if cell.bold else f"${text}$"


def _markdown(cell: Cell) -> str:
    if isinstance(cell, str):
        return markdown_text(cell)
    text = _spelled(cell, "±", "e%s")
    return f"**{text}**" if cell.bold else text
