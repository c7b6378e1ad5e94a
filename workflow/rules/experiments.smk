# One rule an experiment, so that the report names each and long ones start first.
for paper in PLAN.papers.values():
    for script in paper.experiments:

        rule:
            name:
                f"run_{paper.name}__{script.name}"
            input:
                [*with_helpers(script.path)[1:], *script.files],
                script=script.path,
                datasets=fetched(script.datasets),
            output:
                tables=directory(f"results/tables/{paper.name}/{script.name}"),
            log:
                f"logs/experiments/{paper.name}/{script.name}.log",
            priority: int(script.seconds)
            conda:
                ENVIRONMENT
            threads: script.threads
            resources:
                mem_mb=script.memory_mb,
                runtime=10 + int(script.seconds) // 6,
            params:
                python=PYTHON,
                library=LIBRARY,
                suite=SUITE,
                content=digest(*with_helpers(script.path), *script.files),
            message:
                f"Run {paper.name}/{script.name}"
            shell:
                "{params.python} -m ridgebench.suite experiment {input.script:q} {output.tables:q}"
                " --datasets {input.datasets:q} > {log:q} 2>&1"
