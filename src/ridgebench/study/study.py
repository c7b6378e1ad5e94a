"""Validate every method on one dataset, and choose the winner and the model to save."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ridgebench.arrays import Floats
from ridgebench.storage.study_model import StudyModel
from ridgebench.study.candidates import basis_size, too_slow
from ridgebench.study.coefficients import Coefficients, coefficients_of, selection_shares
from ridgebench.study.dataset import StudyData
from ridgebench.study.designs import Design, designs_of
from ridgebench.study.methods import Method, name_key, parse_methods
from ridgebench.study.metrics import METRICS
from ridgebench.study.outside import trial_estimator
from ridgebench.study.paths import CoefficientPaths, coefficient_paths
from ridgebench.study.scores import Estimate, lead
from ridgebench.study.training import Fit, Training
from ridgebench.study.validation import Result, methods_of, prepare, validate
from ridgebench.tables.table import listed


@dataclass
class Study:
    """`results` are by the first of `designs`, and `beside` by the second, if there is one.

    A method that failed in either is in `failures` alone.
    """

    data: StudyData
    designs: list[Design]
    methods: list[Method]
    results: dict[str, Result]
    beside: dict[str, Result]
    failures: dict[str, str]
    notes: list[str]

    @cached_property
    def training(self) -> Training:
        """What the final models were fitted on."""
        return prepare(self.data, self.designs[0], self.data.training_rows)

    @cached_property
    def metric(self) -> str:
        """The metric that was asked for or, where that is undefined, the first that is not."""
        defined = [next(iter(each.values())).scores for each in (self.results, self.beside) if each]
        for metric in (self.data.metric, *defined[0]):
            if all(metric in scores for scores in defined):
                return metric
        raise ValueError("No score is defined on the held-out rows; they need more events")

    @property
    def deciding(self) -> dict[str, Result]:
        """A fixed test set has no say in the choice, or its score would be optimistic."""
        return self.beside if self.data.is_test.any() else self.results

    @cached_property
    def winner(self) -> str:
        return self.best(self.deciding)

    @cached_property
    def saved(self) -> str:
        """The model that was asked for, or else the best of ours."""
        asked = name_key(self.data.settings.save or "")
        for name, failure in self.failures.items():
            if name_key(name) == asked:
                raise ValueError(f"{name} failed, so it cannot be saved: {failure}")
        return self.best({n: self.deciding[n] for n in self.ours if asked in ("", name_key(n))})

    @property
    def ours(self) -> list[str]:
        """Our own models, without any that failed."""
        return [m.name for m in self.methods if not m.estimator and m.name in self.results]

    def best(self, results: dict[str, Result]) -> str:
        """The first of equals is the simplest. Rounding keeps the thread count out of it."""
        sign, scores = METRICS[self.metric].sign, {n: r.scores for n, r in results.items()}
        return max(scores, key=lambda name: sign * float(f"{scores[name][self.metric].score:.9e}"))

    def lead(self, first: Result, second: Result, design: Design) -> Estimate:
        pair = first.replicates[self.metric], second.replicates[self.metric]
        return lead(*pair, design, self.metric)

    @cached_property
    def leads(self) -> dict[str, Estimate]:
        """The winner's lead over each other model."""
        winner, design = self.results[self.winner], self.designs[0]
        return {
            n: self.lead(winner, r, design) for n, r in self.results.items() if n != self.winner
        }

    @cached_property
    def ties(self) -> list[str]:
        return [name for name, (_, low, high) in self.leads.items() if low <= 0 <= high]

    def optimism(self, name: str) -> Estimate:
        """How much better a model looks by the second design."""
        return self.lead(self.beside[name], self.results[name], self.designs[1])

    @cached_property
    def fits(self) -> dict[str, Fit]:
        return {name: result.final for name, result in self.results.items() if result.final}

    @cached_property
    def coefficients(self) -> dict[str, Coefficients]:
        found = {name: coefficients_of(self.fits[name], self.training) for name in self.ours}
        return {name: each for name, each in found.items() if each}

    @cached_property
    def selected(self) -> dict[str, Floats]:
        """For each of `coefficients`, the share of the folds in which it is not zero."""
        return {
            name: selection_shares(final, [fold.selection for fold in self.deciding[name].folds])
            for name, final in self.coefficients.items()
        }

    @cached_property
    def paths(self) -> CoefficientPaths | None:
        lassos = [name for name in self.coefficients if name.endswith("lasso")]
        return coefficient_paths(lassos[0], self.fits[lassos[0]], self.training) if lassos else None

    def model(self) -> StudyModel:
        data, training, fit = self.data, self.training, self.fits[self.saved]
        return StudyModel(
            self.saved,
            data.target.name,
            training.classes or None,
            data.number_columns,
            data.text_columns,
            training.encoder,
            fit.estimator,
            data.reading,
            fit.calibration,
            training.floor,
        )


def plan_study(data: StudyData) -> Study:
    """Return the study before any model is fitted, or say what is wrong with the options."""
    designs, save, notes = designs_of(data), data.settings.save, []
    methods = methods_of(data.settings.model, data.task)
    for method in methods:
        if method.estimator:
            trial_estimator(method)
    if all(method.estimator for method in parse_methods(data.settings.model)):
        X = prepare(data, designs[0], data.training_rows).X
        for name in too_slow(X, len(data.target.classes or ())):
            if Method(name) in methods:
                methods.remove(Method(name))
                size = f"{X.shape[0]:,} × {X.shape[1]:,}"
                notes.append(f"Not compared: {name}, too slow for {size}; --model runs it.")
    if Method("kernel ridge") in methods and (basis := basis_size(len(data.training_rows))):
        notes.append(f"Kernel ridge uses a reduced set of {basis} rows as its basis.")
    ours = [method.name for method in methods if not method.estimator]
    if save is not None and name_key(save) not in map(name_key, ours):
        raise ValueError(
            f"--save takes one of {listed(ours, 9)}, not {save!r}; a model file holds no code, "
            "so only our models that the study compares can be saved"
        )
    return Study(data, designs, methods, {}, {}, {}, notes)


def conduct(data: StudyData, report: Callable[[str], None] = lambda message: None) -> Study:
    study = plan_study(data)
    designs, methods = study.designs, study.methods
    for number, method in enumerate(methods, 1):

        def progress(place: str, step: str = f"[{number}/{len(methods)}] {method.name}") -> None:
            report(f"{step}, {place}")

        runs = [
            validate(data, design, method, design is designs[0], progress) for design in designs
        ]
        if failures := [run.failure for run in runs if run.failure]:
            study.failures[method.name] = failures[0]
            continue
        for results, run in zip((study.results, study.beside), runs, strict=False):
            results[method.name] = run
    if not study.results:
        raise ValueError(f"Every model failed: {listed(study.failures.values(), 1)}")
    return study
