"""Validate one method of a comparison on one dataset."""

import json
from pathlib import Path

from ridgebench.suite.run.job import logged, recorded

job = json.loads(snakemake.params.run)
# Listed here, since a file that crashes as it is imported leaves no other trace.
source = (job["method"]["estimator"] or "").rpartition(":")[0]
reads = [source] if source.endswith(".py") else []
with logged(snakemake), recorded(snakemake, reads, costly=True):
    from ridgebench.study.comparison.job import run_method
    from ridgebench.study.comparison.plan import Source
    from ridgebench.study.methods import Method
    from ridgebench.study.settings import StudySettings
    from ridgebench.suite.data.receipts import read_receipt
    from ridgebench.suite.errors import MissingDataError

    settings, folder, declared = StudySettings(**job["settings"]), Path(), None
    if fetched := snakemake.input.get("datasets"):
        receipt = read_receipt(folder := Path(fetched[0]))
        if receipt.missing:
            raise MissingDataError(receipt.missing)
        declared = receipt.dataset
    reads += [folder / file.name for file in declared.files] if declared else settings.files
    data = Source(settings, declared).read(folder, job["task"])
    run = run_method(data, Method(**job["method"]), job["time_limit"])
    run.write(Path(snakemake.output.run))
