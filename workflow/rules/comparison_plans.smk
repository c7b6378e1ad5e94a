from ridgebench.study.comparison.settings import OUTPUTS, configured_comparisons


def plan_comparisons():
    found = {} if config.get("only_studies") else configured_comparisons(config)
    if not {"only", "only_studies", "only_comparisons"} & config.keys():
        for pin in pin_path("comparisons/*").parent.glob("[!.]*.yaml"):
            if pin.stem not in found:
                raise SuiteError(f"{pin} pins a comparison that is not configured")
    if not (names := [name for name in found if name in config.get("only", found)]):
        return {}
    # Planning takes a second to import, and needs pandas, which `terminal.main` keeps out.
    if sys.modules.get("pandas") is None:
        sys.modules.pop("pandas", None)
    from ridgebench.study.comparison.plan import plan_comparison

    return {
        name: plan_comparison(found[name], PLAN.datasets, config["data_dirs"]) for name in names
    }


try:
    COMPARISONS = plan_comparisons()
except (ValueError, OSError) as error:
    raise WorkflowError(str(error)) from None

COMPARED = expand("results/comparisons/{name}/{file}", name=COMPARISONS, file=OUTPUTS)
COMPARISON_CHECKS = [
    f"results/comparisons/{name}/checks.tsv"
    for name in COMPARISONS
    if pin_path(f"comparisons/{name}").exists()
]
RUN = "comparisons/{comparison}/runs/{dataset}/{method}"


def data_of_run(wildcards):
    source = COMPARISONS[wildcards.comparison].sources[wildcards.dataset]
    if source.declared:
        return {"datasets": fetched([source.declared.name])}
    return {"files": as_inputs(*source.settings.files)}


def changes_to_run(wildcards):
    from ridgebench.study.comparison.job import read_run

    run = RUN.format(**wildcards)
    return rerun_if(
        not is_current(record(run)) or read_run(f"results/{run}.json").is_worth_retrying
    )


def for_each_run(pattern, wildcards):
    plan = COMPARISONS[wildcards.comparison]
    return expand(pattern, **wildcards, dataset=plan.sources, method=plan.methods)
