# An experiment's figures share a job, since starting Matplotlib costs more than drawing one.
for paper in PLAN.papers.values():
    for experiment in [experiment for experiment in paper.experiments if experiment.figures]:

        rule:
            name:
                f"draw_{experiment.rule_name}"
            input:
                tables=f"results/tables/{experiment.full_name}",
                sources=as_inputs(experiment.figure_script),
                reference=reference_of(paper),
                changes=changes_since(f"figures/{experiment.full_name}"),
            output:
                png=[figure_in_report(paper, experiment, name) for name in experiment.figures],
                pdf=[f"results/figures/{paper.name}/{name}.pdf" for name in experiment.figures],
                captions=[
                    f"results/captions/{paper.name}/{name}.rst" for name in experiment.figures
                ],
                record=record(f"figures/{experiment.full_name}"),
            log:
                f"logs/figures/{experiment.full_name}.log",
            threads: 1
            resources:
                mem_mb=1000,
                runtime=10,
            params:
                paper=paper,
                experiment=experiment,
            message:
                f"Draw {experiment.full_name}"
            script:
                "../scripts/draw_figures.py"
