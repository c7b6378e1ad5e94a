rule check_paper:
    """Compare a tutorial's or paper's results with its reference file."""
    input:
        tables=lambda wildcards: tables_of(PLAN.papers[wildcards.paper]),
        reference=lambda wildcards: reference_of(PLAN.papers[wildcards.paper]),
    output:
        checks="results/checks/{paper}.tsv",
        metrics="results/metrics/{paper}.tsv",
        latex="results/latex/{paper}.tex",
    log:
        "logs/checks/{paper}.log",
    wildcard_constraints:
        paper=one_of(PLAN.papers),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=PYTHON,
        suite=SUITE,
        content=lambda wildcards: digest(PLAN.papers[wildcards.paper].reference),
        digits=config["latex_digits"],
    message:
        "Check {wildcards.paper}"
    shell:
        "{params.python} -m ridgebench.suite check {output.checks:q} {output.metrics:q}"
        " {output.latex:q} --digits {params.digits} --reference {input.reference:q}"
        " --tables {input.tables:q} > {log:q} 2>&1"


rule check_study:
    """Compare a study's numbers with those that `ridgebench pin` wrote."""
    input:
        numbers="results/studies/{study}/values.json",
        pin=lambda wildcards: pin_path(wildcards.study),
    output:
        checks="results/studies/{study}/checks.tsv",
    log:
        "logs/checks/studies/{study}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=PYTHON,
        suite=SUITE,
        content=lambda wildcards: digest(pin_path(wildcards.study)),
    message:
        "Check {wildcards.study}"
    shell:
        "{params.python} -m ridgebench.suite check-study {input.numbers:q} {input.pin:q}"
        " {output.checks:q} > {log:q} 2>&1"


rule studies:
    """Run the configured studies, and fail if a pinned number has moved."""
    input:
        [study_outputs(study) for study in STUDY_NAMES],
        checks=pinned_checks(STUDY_NAMES),
        required=[],
    log:
        "logs/verdict/studies.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=PYTHON,
    message:
        "Verdict"
    shell:
        VERDICT


# Each tutorial or paper is a target by its name.
for paper in PLAN.papers.values():

    rule:
        name:
            paper.name
        input:
            figures_of(paper),
            checks=f"results/checks/{paper.name}.tsv",
            required=fetched(name for name in config["require"] if name in paper.datasets),
        log:
            f"logs/verdict/{paper.name}.log",
        localrule: True
        conda:
            ENVIRONMENT
        params:
            python=PYTHON,
        message:
            f"Verdict on {paper.name}"
        shell:
            VERDICT
