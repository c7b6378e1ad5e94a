DRAWING = versions("matplotlib")

# An experiment's figures share a job, since starting Matplotlib costs more than drawing one.
for paper in PLAN.papers.values():
    for script in [script for script in paper.experiments if script.figures]:

        rule:
            name:
                f"draw_{paper.name}__{script.name}"
            input:
                with_helpers(script.figure_script)[1:],
                script=script.figure_script,
                reference=reference_of(paper),
                tables=f"results/tables/{paper.name}/{script.name}",
            output:
                [figure_in_report(paper, script, name) for name in script.figures],
                [f"results/figures/{paper.name}/{name}.pdf" for name in script.figures],
                [f"results/captions/{paper.name}/{name}.rst" for name in script.figures],
            log:
                f"logs/figures/{paper.name}/{script.name}.log",
            conda:
                ENVIRONMENT
            threads: 1
            resources:
                mem_mb=1000,
                runtime=10,
            params:
                python=PYTHON,
                suite=SUITE,
                drawing=DRAWING,
                content=digest(*with_helpers(script.figure_script), paper.reference),
            message:
                f"Draw {paper.name}/{script.name}"
            shell:
                "{params.python} -m ridgebench.suite draw {input.script:q} {input.tables:q}"
                " --reference {input.reference:q} > {log:q} 2>&1"
