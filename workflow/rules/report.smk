rule gather_tables:
    """Join the checks and metrics of all papers, and summarise them."""
    input:
        checks=[f"results/checks/{paper.name}.tsv" for paper in PLAN.chosen]
        + pinned_checks(STUDY_NAMES),
        metrics=[f"results/metrics/{paper.name}.tsv" for paper in PLAN.chosen],
        datasets=fetched(PLAN.chosen_datasets),
    output:
        checks=table_in_report("checks"),
        metrics=table_in_report("metrics"),
        summary="results/summary.md",
        overview="results/captions/overview.rst",
    log:
        "logs/gather_tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=PYTHON,
        library=LIBRARY,
        suite=SUITE,
    message:
        "Gather the tables"
    shell:
        "{params.python} -m ridgebench.suite gather {output:q} --checks {input.checks:q}"
        " --metrics {input.metrics:q} --datasets {input.datasets:q} > {log:q} 2>&1"


rule write_report:
    """Write Snakemake's report in a job: `--report-after-run` skips it when a check fails."""
    input:
        "results/summary.md",
        [figures_of(paper) for paper in PLAN.chosen],
    output:
        page="results/report.html",
    log:
        "logs/write_report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=PYTHON,
        content=digest(WORKFLOW / "report"),
        config=lambda _: json.dumps(config, sort_keys=True),
    message:
        "Write the report"
    shell:
        "{params.python} -m ridgebench.suite report {output.page:q} {input:q}"
        " --config {params.config:q} > {log:q} 2>&1"
