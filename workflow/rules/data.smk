ATTEMPTS = {
    name: next_attempt(
        dataset,
        Path("resources", name),
        config["data_dirs"],
        required=name in config["require"],
    )
    for name, dataset in PLAN.datasets.items()
}


rule fetch_dataset:
    """Copy or download a dataset's verified files. If some are missing, the receipt says so."""
    output:
        folder=directory("resources/{dataset}"),
    log:
        "logs/fetch/{dataset}.log",
    wildcard_constraints:
        dataset=one_of(PLAN.datasets),
    priority: 1000
    localrule: True
    conda:
        ENVIRONMENT
    params:
        python=PYTHON,
        suite=SUITE,
        entry=lambda wildcards: repr(PLAN.datasets[wildcards.dataset]),
        attempt=lambda wildcards: ATTEMPTS[wildcards.dataset],
        data_dirs=lambda _: config["data_dirs"],
        required=lambda wildcards: int(wildcards.dataset in config["require"]),
    message:
        "Fetch {wildcards.dataset}"
    shell:
        "{params.python} -m ridgebench.suite fetch {output.folder:q} --attempt {params.attempt}"
        " --required {params.required} --data-dirs {params.data_dirs:q} > {log:q} 2>&1"
