include: "comparison_plans.smk"


rule run_method:
    """Validate one method on one dataset. The method's failure is a result, not the job's."""
    input:
        unpack(data_of_run),
        changes=changes_to_run,
    output:
        run=f"results/{RUN}.json",
        record=record(RUN),
    log:
        "logs/comparisons/{comparison}/{dataset}/{method}.log",
    wildcard_constraints:
        comparison=one_of(COMPARISONS),
    resources:
        mem_mb=lambda wildcards, input: max(4000, int(50 * input.size_mb)),
        runtime=lambda wildcards: COMPARISONS[wildcards.comparison].comparison.time_limit // 60 + 10,
    params:
        run=lambda w: COMPARISONS[w.comparison].run_as_json(w.dataset, w.method),
    message:
        "Validate {wildcards.method} on {wildcards.dataset}"
    script:
        "../scripts/run_method.py"


rule rank_methods:
    """Write a comparison's tables, tests, figures and report."""
    input:
        runs=partial(for_each_run, f"results/{RUN}.json"),
        records=partial(for_each_run, record(RUN)),
        changes=changes_since("comparisons/{comparison}"),
    output:
        expand("results/comparisons/{{comparison}}/{file}", file=OUTPUTS),
        figures=directory("results/comparisons/{comparison}/figures"),
        folds=directory("results/comparisons/{comparison}/folds"),
        record=record("comparisons/{comparison}"),
    log:
        "logs/comparisons/{comparison}.log",
    wildcard_constraints:
        comparison=one_of(COMPARISONS),
    localrule: True
    params:
        plan=lambda wildcards: COMPARISONS[wildcards.comparison],
        settings=lambda wildcards: repr(COMPARISONS[wildcards.comparison].comparison),
    message:
        "Rank the methods of {wildcards.comparison}"
    script:
        "../scripts/rank_methods.py"


rule comparisons:
    """Run the configured comparisons, and fail if a pinned number has moved."""
    input:
        results=COMPARED,
        checks=COMPARISON_CHECKS,
    log:
        "logs/verdict/comparisons.log",
    localrule: True
    message:
        "Verdict"
    script:
        "../scripts/verdict.py"
