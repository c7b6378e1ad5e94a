"""Compare a study's or a comparison's numbers with its pin."""

from pathlib import Path

from ridgebench.suite.checks.compare import check_paper
from ridgebench.suite.checks.pins import advice_on_failure, pin_path
from ridgebench.suite.checks.reference import read_reference
from ridgebench.suite.checks.verdict import CHECK_COLUMNS, EDITED, advise, file_failure
from ridgebench.suite.run.job import logged, recorded
from ridgebench.suite.run.provenance import read_provenance
from ridgebench.suite.tsv import write_rows

study = snakemake.params.study
pin, numbers = pin_path(study), snakemake.input.numbers
with logged(snakemake), recorded(snakemake, reads=[pin]):
    rows = check_paper("studies", read_reference(pin), {study: Path(numbers).parent})
    if not rows:
        cause = f"it holds no number. {advice_on_failure(study)}"
        rows.append(file_failure("studies", study, pin, cause))
    elif numbers in read_provenance(snakemake.input.record).edited_outputs:
        rows.append(file_failure("studies", study, numbers, EDITED))
    else:
        advise(rows, advice_on_failure(study))
    write_rows(Path(snakemake.output.checks), CHECK_COLUMNS, rows)
