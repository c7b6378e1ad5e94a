rule check_paper:
    """Compare a paper's results with its reference file."""
    input:
        tables=lambda wildcards: tables_of(PLAN.papers[wildcards.paper]),
        records=lambda wildcards: records_of(PLAN.papers[wildcards.paper]),
        reference=lambda wildcards: reference_of(PLAN.papers[wildcards.paper]),
        changes=changes_since("checks/{paper}"),
    output:
        checks="results/checks/{paper}.tsv",
        metrics="results/metrics/{paper}.tsv",
        latex="results/latex/{paper}.tex",
        record=record("checks/{paper}"),
    log:
        "logs/checks/{paper}.log",
    wildcard_constraints:
        paper=one_of(PLAN.papers),
    localrule: True
    params:
        paper=lambda wildcards: PLAN.papers[wildcards.paper],
        digits=config["latex_digits"],
    message:
        "Check {wildcards.paper}"
    script:
        "../scripts/check_paper.py"


rule check_study:
    """Compare a study's or a comparison's numbers with those that `ridgebench pin` wrote."""
    input:
        numbers="results/{folder}/values.json",
        record=record("{folder}"),
        pin=lambda wildcards: as_inputs(pin_path(pin_name(wildcards))),
        changes=changes_since("pins/{folder}"),
    output:
        checks="results/{folder}/checks.tsv",
        record=record("pins/{folder}"),
    log:
        "logs/checks/{folder}.log",
    wildcard_constraints:
        folder="(?:studies|comparisons)/[^/]+",
    localrule: True
    params:
        study=pin_name,
    message:
        "Check {params.study}"
    script:
        "../scripts/check_study.py"
