"""A study's tables for people: rows of text, and those as Markdown or LaTeX."""

import re
from typing import Any

import numpy as np

from ridgebench.study.findings import number_format, spelled
from ridgebench.study.metrics import METRICS
from ridgebench.study.study import Study
from ridgebench.suite.report.latex import escape
from ridgebench.suite.report.manuscript import markdown_table, tabular
from ridgebench.suite.report.markup import markdown_text

TableRows = list[list[str]]
_LEADING_FEATURES = 15
# What a coefficient's exponential is called.
_RATIOS = {"binary": "Odds ratio", "Poisson": "Rate ratio", "Cox": "Hazard ratio"}


def heading(metric: str) -> str:
    title = METRICS[metric].title
    return title[0].upper() + title[1:]


def score_rows(study: Study) -> TableRows:
    """Return a header, then a row of scores and intervals for each model."""
    digits = {metric: number_format(study, metric) for metric in study.results[study.winner].scores}
    return [
        ["Model", *map(heading, digits)],
        *(
            [model, *(spelled(result.scores[metric], digits[metric]) for metric in digits)]
            for model, result in study.results.items()
        ),
        *([model, *["failed"] * len(digits)] for model in study.failures),
    ]


def difference_rows(study: Study) -> TableRows:
    digits = number_format(study, study.metric)
    rows = [["Model", f"Lead of {study.winner} in {METRICS[study.metric].title}", "Verdict"]]
    for model, lead in study.leads.items():
        verdict = "tie" if model in study.ties else "worse" if lead.score > 0 else "better"
        rows.append([model, spelled(lead, digits), verdict])
    return rows


def optimism_rows(study: Study) -> TableRows:
    metric, digits = study.metric, number_format(study, study.metric)
    rows = [
        ["Model", *(f"{heading(metric)}, {design.name}" for design in study.designs), "Optimism"]
    ]
    for model, beside in study.beside.items():
        estimates = (
            study.results[model].scores[metric],
            beside.scores[metric],
            study.optimism(model),
        )
        rows.append([model, *(spelled(estimate, digits) for estimate in estimates)])
    return rows


def setting_rows(study: Study) -> TableRows:
    """Return what tuning chose for each final model, and how many features it uses."""
    rows = [["Model", "Chosen settings", "Features used"]]
    for model, fit in study.fits.items():
        if fit.chosen:
            found, width = study.coefficients.get(model), len(study.training.names)
            used = f"{found.values.any(axis=0).sum():,} of {width:,}" if found else ""
            rows.append(
                [model, ", ".join(f"{k} = {_short(v)}" for k, v in fit.chosen.items()), used]
            )
    return rows


def feature_tables(study: Study) -> dict[str, TableRows]:
    """List the leading features of the saved model and of the lasso, if these are linear."""
    models = dict.fromkeys([study.saved, study.paths.model if study.paths else ""])
    return {model: _feature_rows(study, model) for model in models if model in study.coefficients}


def _feature_rows(study: Study, model: str) -> TableRows:
    found, classes = study.coefficients[model], len(study.training.classes)
    sizes = np.abs(found.standardised)
    order = np.argsort(-sizes, axis=None, kind="stable")[: np.count_nonzero(sizes)]
    outputs, features = at = np.unravel_index(order[:_LEADING_FEATURES], sizes.shape)
    columns = {"Feature": [found.features[k] for k in features]}
    if classes > 2:
        columns["Class"] = [found.outputs[k] for k in outputs]
    columns["Coefficient"] = list(map(_short, found.values[at]))
    if ratio := _RATIOS.get("binary" if classes == 2 else model.split()[0]):
        columns[ratio] = list(map(_short, np.exp(found.values[at].clip(max=700))))
    columns["Per standard deviation"] = list(map(_short, found.standardised[at]))
    if model.endswith(("lasso", "elastic net")):
        columns["Folds that selected it"] = [f"{share:.0%}" for share in study.selected[model][at]]
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def _short(value: Any) -> str:
    return f"{value:#.3g}".removesuffix(".") if isinstance(value, float) else str(value)


def stacked(rows: TableRows) -> TableRows:
    """Put each interval under its score, where a table would be too wide for a page."""
    return (
        [[cell.replace(" [", "\n[") for cell in row] for row in rows] if len(rows[0]) > 5 else rows
    )


def as_markdown(rows: TableRows) -> str:
    return markdown_table([[markdown_text(name), *cells] for name, *cells in rows], _sides(rows))


def as_latex(rows: TableRows) -> str:
    """Return a tabular that needs no package."""
    header = [re.sub(r"\b([RD])2", r"$\1^2$", escape(cell.replace("²", "2"))) for cell in rows[0]]
    body = [[escape(name), *map(_as_math, cells)] for name, *cells in stacked(rows)[1:]]
    return tabular([header, *body], _sides(rows), booktabs=False)


def _sides(rows: TableRows) -> str:
    return "l".ljust(len(rows[0]), "r")


def _as_math(estimate: str) -> str:
    if "[" not in estimate:
        return escape(estimate)
    powers = re.sub(r"e\+?(-?)0*(\d+)", r"\\times10^{\1\2}", estimate)
    if "\n" in powers:
        return r"\shortstack[r]{$" + powers.replace("\n", r"$\\\scriptsize$") + "$}"
    return "$" + powers.replace(" [", r"\ [") + "$"
