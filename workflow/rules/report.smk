rule gather_tables:
    """Join the checks and metrics of all papers, and summarise them."""
    input:
        checks=[*map(checks_of, PLAN.chosen), *STUDY_CHECKS, *COMPARISON_CHECKS],
        metrics=[f"results/metrics/{paper.name}.tsv" for paper in PLAN.chosen],
        datasets=fetched(PLAN.chosen_datasets),
        changes=changes_since("summary"),
    output:
        checks=table_in_report("checks"),
        metrics=table_in_report("metrics"),
        summary="results/summary.md",
        junit="results/junit.xml",
        record=record("summary"),
    log:
        "logs/gather_tables.log",
    localrule: True
    params:
        required=PLAN.required["all"],
    message:
        "Gather the tables"
    script:
        "../scripts/gather_tables.py"


rule write_report:
    """Write the page with the verdict, and each paper's checks and figures."""
    input:
        checks="results/checks.tsv",
        records=[file for paper in PLAN.chosen for file in records_of(paper)],
        figures=[figure for paper in PLAN.chosen for figure in figures_of(paper)],
        datasets=fetched(PLAN.chosen_datasets),
        changes=changes_since("report"),
    output:
        page="results/report.html",
        record=record("report"),
    log:
        "logs/write_report.log",
    localrule: True
    params:
        papers=PLAN.chosen,
        required=PLAN.required["all"],
    message:
        "Write the report"
    script:
        "../scripts/write_report.py"
