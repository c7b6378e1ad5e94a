"""Run one study and write its folder: tables, figures, the model and the report page."""

import warnings
from collections.abc import Callable
from pathlib import Path

from ridgebench.storage import save
from ridgebench.study import display, tables
from ridgebench.study.dataset import study_dataset
from ridgebench.study.designs import fold_columns
from ridgebench.study.figures import figures_of
from ridgebench.study.findings import command_line, findings, study_notes, task_sentence
from ridgebench.study.record import RECORD, Record, checksum
from ridgebench.study.settings import StudySettings, study_folder
from ridgebench.study.study import Study, conduct
from ridgebench.suite.layout import versions
from ridgebench.suite.report.latex import macros
from ridgebench.suite.report.pages import render
from ridgebench.suite.report.style import drawing
from ridgebench.suite.results import write_values
from ridgebench.suite.tsv import write_text

_PACKAGES = ("ridgebench", "numpy", "scipy", "scikit-learn", "numba")


def run_study(
    name: str, settings: StudySettings, latex_digits: int, report: Callable[[str], None]
) -> None:
    # This run might not replace these files of an earlier one.
    optional = (
        f"{stem}.{kind}" for stem in ("grouping", "optimism") for kind in ("tsv", "md", "tex")
    )
    for file in (RECORD, "checks.tsv", *optional):
        (study_folder(name) / file).unlink(missing_ok=True)
    record, data = Record(settings, checksum(settings)), study_dataset(settings)
    report(task_sentence(data))
    study = conduct(data, report)
    report("Drawing and writing the report")
    _write_outputs(name, study, record, latex_digits)


def _write_outputs(name: str, study: Study, record: Record, latex_digits: int) -> None:
    folder, values, notes = study_folder(name), tables.pinned_values(study), study_notes(study)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figures = _draw(study, folder / "figures")
    if any("missing from font" in str(warning.message) for warning in caught):
        notes.routine.append(
            "The figures' font lacks some letters of your names, and shows boxes for them."
        )
    columns = {
        "scores.tsv": tables.score_columns(study),
        "differences.tsv": tables.difference_columns(study),
        "coefficients.tsv": tables.coefficient_columns(study),
        "predictions.tsv": tables.prediction_columns(study),
        "folds.tsv": fold_columns(study.data, study.designs),
        "tuning.tsv": tables.tuning_columns(study),
        "paths.tsv": tables.path_columns(study),
    }
    shown = {"scores": display.score_rows(study)}
    beside = "grouping" if study.designs[0].name == "grouped" else "optimism"
    if study.beside:
        columns[f"{beside}.tsv"] = tables.optimism_columns(study)
        shown[beside] = display.optimism_rows(study)
    texts = {f"{stem}.md": display.as_markdown(rows) for stem, rows in shown.items()}
    texts["summary.txt"] = "\n".join(
        [
            *findings(study),
            "",
            *texts.values(),
            *(f"Important: {note}" for note in notes.important),
            *(f"Note: {note}" for note in notes.routine),
            "",
        ]
    )
    texts |= {f"{stem}.tex": display.as_latex(rows) for stem, rows in shown.items()}
    place = {"tutorial": "studies", "experiment": name}
    metrics = [place | {"metric": key, "value": repr(value)} for key, value in values.items()]
    texts["numbers.tex"] = macros(metrics, latex_digits)
    texts["report.html"] = render(
        Path(__file__).with_name("report.html.jinja"),
        folder=folder,
        name=name,
        study=study,
        findings=findings(study),
        scores=display.stacked(shown["scores"]),
        differences=display.difference_rows(study),
        optimism=shown.get(beside),
        settings=display.setting_rows(study),
        features=display.feature_tables(study),
        notes=notes,
        figures=figures,
        files=sorted([*columns, *texts, "model.npz"]),
        command=command_line(name, record.settings),
        checksum=record.sha256,
        versions=versions(*_PACKAGES),
    )
    for file, table in columns.items():
        tables.write_tsv(folder / file, table)
    for file, text in texts.items():
        write_text(folder / file, text)
    save(study.model(), folder / "model.npz")
    write_values(folder / "values.json", values)
    write_text(folder / RECORD, record.as_json())  # last: it marks the folder as whole


def _draw(study: Study, folder: Path) -> dict[str, str]:
    """Return each figure's caption by its name."""
    captions = {}
    for draw in figures_of(study):
        with drawing(folder / draw.__name__) as figure:
            draw(figure, study)
        captions[draw.__name__] = draw.__doc__ or ""
    return captions
