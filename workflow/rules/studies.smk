"""Compare models on the user's own files."""

from ridgebench.suite.study.settings import OUTPUTS, configured_studies

STUDIES = configured_studies(config)
STUDY_NAMES = list(STUDIES)


def study_outputs(name):
    return expand(rules.run_study.output, study=name)


rule run_study:
    input:
        data=lambda wildcards: STUDIES[wildcards.study].file,
    output:
        [f"results/studies/{{study}}/{name}" for name in OUTPUTS],
        directory("results/studies/{study}/figures"),
    log:
        "logs/studies/{study}.log",
    threads: 6
    resources:
        mem_mb=lambda wildcards, input: max(4000, 60 * input.size_mb),
        runtime=60,
    params:
        settings=lambda wildcards: STUDIES[wildcards.study].as_json(),
        folder=lambda wildcards, output: str(Path(output[0]).parent),
        # A file can change and keep its date, or be replaced by an older one.
        data=lambda wildcards: digest(STUDIES[wildcards.study].file),
        code=lambda wildcards: [LIBRARY, digest(PACKAGE / "suite")],
    shell:
        "{PYTHON} -m ridgebench.suite.study {wildcards.study:q} {params.settings:q} {params.folder:q}"
        " 2>&1 | tee {log:q} >&2"
