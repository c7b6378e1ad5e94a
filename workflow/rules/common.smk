import re
import shlex
import sys
import time
from functools import partial

import yaml
from snakemake.utils import validate

from ridgebench.study.settings import configured_studies, study_outputs
from ridgebench.suite.checks.pins import pin_path
from ridgebench.suite.data.receipts import needs_fetch
from ridgebench.suite.errors import SuiteError
from ridgebench.suite.layout import PACKAGE, SCHEMA, WORKFLOW, versions
from ridgebench.suite.run.combinations import batches, label
from ridgebench.suite.run.plan import make_plan, restore_types
from ridgebench.suite.run.provenance import RECORDS, forget_jobs_after, is_current, remove_outdated

config.update(restore_types(config, yaml.safe_load(SCHEMA.read_bytes())))
validate(config, str(SCHEMA))

try:
    PLAN = make_plan(config)
    STUDIES = configured_studies(config)
except SuiteError as error:
    raise WorkflowError(str(error)) from None

BATCHES = {experiment.full_name: batches(experiment) for experiment in PLAN.experiments}
for pin in [] if config.get("only_studies") else pin_path("*").parent.glob("[!.]*.yaml"):
    if pin.stem not in STUDIES:
        raise WorkflowError(f"{pin} pins a study that is not configured; add it, or delete the pin")
STUDIES = {name: STUDIES[name] for name in STUDIES if name in config.get("only", STUDIES)}
STUDIED = [file for study in STUDIES for file in study_outputs(study)]
STUDY_CHECKS = [f"results/studies/{name}/checks.tsv" for name in STUDIES if pin_path(name).exists()]

# This file is newer than every output. A job that takes it as an input runs again, unless the
# input is marked `ancient`. Jobs on a cluster read the Snakefile too, and must leave it alone.
THIS_RUN = RECORDS.with_name("this-run")
if workflow.is_main_process:
    THIS_RUN.parent.mkdir(parents=True, exist_ok=True)
    THIS_RUN.write_text(str(time.time_ns()))
    forget_jobs_after(THIS_RUN.stat().st_mtime)


def rerun_if(condition):
    return str(THIS_RUN) if condition else ancient(str(THIS_RUN))


def record(job):
    """Name the file in which a job records what it read, imported and wrote."""
    return f"{RECORDS}/{job}.json"


def changes_since(job):
    """Return an input that reruns the job once its record no longer holds."""
    return lambda wildcards: rerun_if(not is_current(record(job).format(**wildcards)))


def batch_of(experiment, wildcards):
    return BATCHES[experiment.full_name][wildcards.batch]


def title_of_batch(experiment, wildcards):
    first, *others = batch_of(experiment, wildcards)
    more = f", and {len(others)} more" if others else ""
    return f"{experiment.full_name} ({label(first.params)}{more})"


def changes_to_batch(experiment, wildcards):
    batch = batch_of(experiment, wildcards)
    return rerun_if(not all(is_current(part.record, experiment.code_digest) for part in batch))


def prepare_run(dag):
    """Remove what the run makes outdated, and the records by which a forced job would skip work."""
    remove_outdated(file for job in dag.needrun_jobs() for file in job.output)
    for job in dag.needrun_jobs():
        for combination in job.params.get("combinations", []) if dag.reason(job).forced else []:
            Path(combination.record).unlink(missing_ok=True)


def as_inputs(*files):
    """Leave out the files that Snakemake refuses as inputs; the job's record tracks them anyway.

    It reads braces as wildcards, and takes a date in the future for a fault of the clock.
    """
    now, paths = time.time(), [Path(file) for file in files if "{" not in str(file)]
    return [str(path) for path in paths if not path.exists() or path.stat().st_mtime <= now]


def pin_name(wildcards):
    """A study is pinned under its name, and a comparison as `comparisons/NAME`."""
    return wildcards.folder.removeprefix("studies/")


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def fetched(datasets):
    return expand("resources/{dataset}", dataset=datasets)


def reference_of(paper):
    return as_inputs(paper.reference) if paper.reference.exists() else []


def tables_of(paper):
    return [f"results/tables/{experiment.full_name}" for experiment in paper.experiments]


def needs_of(experiment):
    return [f"results/tables/{experiment.path.parent.name}/{name}" for name in experiment.needs]


def records_of(paper):
    return [record(f"experiments/{experiment.full_name}") for experiment in paper.experiments]


def checks_of(paper):
    return f"results/checks/{paper.name}.tsv"


def figures_of(paper):
    return [f"results/figures/{paper.name}/{name}.png" for name in paper.figures]


def manuscript_tables_of(paper):
    return [f"results/manuscript/{paper.name}"] if paper.layouts.exists() else []


def timed_code(wildcards):
    """List the library and the harness. They run in other processes, which record no imports."""
    others = {"suite", "study", "cli", "bundled"}
    library = [f for f in PACKAGE.rglob("*.py") if f.relative_to(PACKAGE).parts[0] not in others]
    return as_inputs(*library, *WORKFLOW.glob("benchmarks/**/*.py"))


def table_in_report(name):
    return report(
        f"results/{name}.tsv",
        caption=str(WORKFLOW / "report" / f"{name}.rst"),
        category="tables",
        labels={"table": name},
    )


def figure_in_report(paper, experiment, figure):
    return report(
        f"results/figures/{paper.name}/{figure}.png",
        caption=str(Path(f"results/captions/{paper.name}/{figure}.rst").absolute()),
        category=paper.name.replace("_", " "),
        labels={"figure": figure.replace("_", " "), "experiment": experiment.name},
    )


class ShellWord(str):
    """Snakemake puts Python's path into a script's command unquoted, which breaks at a space."""

    def __format__(self, specification):
        return shlex.quote(str.__str__(self))


if shlex.quote(sys.executable) != sys.executable:
    sys.executable = ShellWord(sys.executable)


def changes_to_dataset(wildcards):
    name, required = wildcards.dataset, PLAN.required["all"]
    folder = Path("resources", name)
    return rerun_if(needs_fetch(PLAN.datasets[name], folder, config["data_dirs"], name in required))
