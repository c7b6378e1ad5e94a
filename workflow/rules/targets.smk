rule studies:
    """Run the configured studies, and fail if a pinned number has moved."""
    input:
        studies=STUDIED,
        checks=STUDY_CHECKS,
    log:
        "logs/verdict/studies.log",
    localrule: True
    message:
        "Verdict"
    script:
        "../scripts/verdict.py"


# Each paper is a target by its name.
for paper in PLAN.papers.values():

    rule:
        name:
            paper.name
        input:
            figures=figures_of(paper),
            tables=manuscript_tables_of(paper),
            checks=[checks_of(paper)],
            required=fetched(PLAN.required[paper.name]),
        log:
            f"logs/verdict/{paper.name}.log",
        localrule: True
        message:
            f"Verdict on {paper.name}"
        script:
            "../scripts/verdict.py"
