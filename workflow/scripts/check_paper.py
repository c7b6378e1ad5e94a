"""Compare a paper's results with its reference file, and list them as metrics and macros."""

from pathlib import Path

from ridgebench.suite.checks.compare import check_paper
from ridgebench.suite.checks.pins import read_pins
from ridgebench.suite.checks.reference import read_reference
from ridgebench.suite.checks.verdict import CHECK_COLUMNS, EDITED, advise, file_failure
from ridgebench.suite.report.latex import macros
from ridgebench.suite.report.metrics import METRIC_COLUMNS, metric_rows
from ridgebench.suite.run.job import logged, recorded
from ridgebench.suite.run.provenance import read_provenance
from ridgebench.suite.tsv import write_rows, write_text

paper = snakemake.params.paper
with logged(snakemake), recorded(snakemake, reads=[paper.reference, paper.pins]):
    reference = read_reference(paper.reference) if paper.reference.exists() else {}
    folders = {folder.name: folder for folder in map(Path, snakemake.input.tables)}

    rows = check_paper(paper.name, reference, folders)
    if paper.reference.exists() and not rows:
        rows.append(file_failure(paper.name, "", paper.reference, "it holds nothing to check"))
    if paper.pins.exists():
        pinned = check_paper(paper.name, read_pins(paper.pins, reference), folders)
        advise(pinned, f"To accept the new numbers: ridgebench pin {paper.name}")
        rows += pinned or [file_failure(paper.name, "", paper.pins, "it holds nothing to check")]
    for experiment, record in zip(folders, snakemake.input.records, strict=True):
        for file in read_provenance(record).edited_outputs:
            rows.append(file_failure(paper.name, experiment, file, EDITED))
    write_rows(Path(snakemake.output.checks), CHECK_COLUMNS, rows)

    metrics = metric_rows(paper.name, reference, folders)
    write_rows(Path(snakemake.output.metrics), METRIC_COLUMNS, metrics)
    write_text(Path(snakemake.output.latex), macros(metrics, snakemake.params.digits))
