"""Ridge's part in the search: exact held-out predictions, for linear and kernel models alike."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from ridgebench.arrays import Floats, Indices
from ridgebench.core.folds import Folds
from ridgebench.core.scoring import RSquared, Scorer, SquaredError
from ridgebench.core.search import PIECE_VALUES, HeldOut
from ridgebench.linalg.matrices import ComputedRows
from ridgebench.runtime.memory import fits_in_memory
from ridgebench.runtime.threads import map_in_threads
from ridgebench.solvers.ridge import RidgeProblem
from ridgebench.solvers.ridge.diagonalised_folds import DiagonalisedFolds
from ridgebench.solvers.ridge.problem import is_taken_in_blocks
from ridgebench.solvers.ridge.target_blocks import parts_by_penalty

# From here on, predicting again at the winner costs less than keeping every prediction.
_MANY_TARGETS = 8
# Under this many targets, diagonalising each fold never repays its set-up.
_FEWEST_TO_DIAGONALISE = 64


def held_out(problem: RidgeProblem, folds: Folds, scorer: Scorer, alphas: Floats) -> HeldOut:
    """Hold out from the one factorisation. Of many predictions, keep only the squared errors."""
    is_many, size = problem.Y.shape[1] >= _MANY_TARGETS, problem.Y.size * len(alphas)
    if isinstance(problem.points, ComputedRows) and not is_many and fits_in_memory(4 * size):
        # A second pass would compute every row again.
        return HeldOut.of(_predict(problem, folds, alphas))
    result = HeldOut(lambda piece: _predict(problem, folds, alphas[piece]))
    if is_many:
        result = result._replace(predict_chosen=partial(_predict_chosen, problem, folds))
    if not isinstance(scorer, SquaredError | RSquared):
        return result
    if diagonalised := _diagonalised(problem, folds, alphas):
        totals = np.array([scorer.weights[test].sum() or np.nan for test in folds.tests])
        errors = diagonalised.squared_errors(alphas) / totals
        result = result._replace(
            predict_chosen=partial(_predict_diagonalised, diagonalised, problem, folds)
        )
    elif folds.is_leave_one_out and (is_many or size > PIECE_VALUES):
        errors = [part.leave_one_out_errors(alphas) for part in _parts(problem)]
        errors = np.hstack(errors)[..., None]
    elif is_taken_in_blocks(problem.Y):
        errors = np.hstack([_fold_errors(part, folds, alphas) for part in _parts(problem)])
    else:
        return result
    scores = map(scorer.from_errors, folds.scored, errors.transpose(2, 0, 1))
    return result._replace(scores=np.dstack(list(scores)))


def refitted(problems: Iterable[RidgeProblem], folds: Folds, alphas: Floats) -> HeldOut:
    """Hold out from a problem of its own for each fold."""
    pairs = zip(problems, folds.splits(), strict=True)
    return HeldOut.of([problem.refit(train, test, alphas) for problem, (train, test) in pairs])


def _predict(problem: RidgeProblem, folds: Folds, alphas: Floats) -> list[Floats]:
    """Refit only a fold that leaves rows on neither side."""
    if folds.is_leave_one_out:
        return [problem.leave_one_out(alphas)]
    plain = [test for k, test in enumerate(folds.tests) if k not in folds.trains]
    shortcuts = iter(problem.hold_out(plain, alphas) if plain else [])
    return [
        problem.refit(folds.trains[k], test, alphas) if k in folds.trains else next(shortcuts)
        for k, test in enumerate(folds.tests)
    ]


def _diagonalised(problem: RidgeProblem, folds: Folds, alphas: Floats) -> DiagonalisedFolds | None:
    """A fold's own factorisation costs about as much as two penalties on as many targets."""
    fewest = max(min(problem.points.shape), _FEWEST_TO_DIAGONALISE)
    if folds.is_pooled or problem.Y.shape[1] < fewest or len(alphas) < 2 * len(folds.tests):
        return None
    diagonalised = DiagonalisedFolds(problem, folds.splits(), float(alphas.min()))
    return diagonalised if diagonalised.is_complete else None


def _parts(problem: RidgeProblem) -> Iterable[RidgeProblem]:
    return (part for _, _, part in parts_by_penalty(problem, 0.0))


def _fold_errors(problem: RidgeProblem, folds: Folds, alphas: Floats) -> Floats:
    """Return the weighted mean squared errors, (alphas, targets, folds)."""
    scorer = SquaredError(problem.Y, problem.weights, per_target=True)
    predictions = folds.as_scored(_predict(problem, folds, alphas))
    return -np.dstack(list(map(scorer, folds.scored, predictions)))


def _predict_chosen(problem: RidgeProblem, folds: Folds, alphas: Floats) -> Floats:
    result = np.empty_like(problem.Y, order="C")
    for alpha, targets, part in parts_by_penalty(problem, alphas):
        predictions = folds.as_scored(_predict(part, folds, np.array([alpha])))
        result[:, targets] = folds.in_row_order([values[0] for values in predictions])
    return result


def _predict_diagonalised(
    diagonalised: DiagonalisedFolds, problem: RidgeProblem, folds: Folds, alphas: Floats
) -> Floats:
    if alphas.min() < diagonalised.least:  # the grid has gone on below it
        return _predict_chosen(problem, folds, alphas)
    result = np.empty_like(problem.Y, order="C")
    alphas = np.broadcast_to(alphas, result.shape[1])

    def fill(targets: Indices) -> None:
        result[:, targets] = folds.in_row_order(diagonalised.hold_out(targets, alphas[targets]))

    map_in_threads(fill, diagonalised.blocks, "Targets")
    return result
