"""The one way from a kernel and a basis to a ridge problem, and from its solution to a model."""

from functools import cached_property
from typing import Any

import numpy as np

from ridgebench.arguments.columns import column_names
from ridgebench.arguments.inputs import as_matrix, as_positive, as_test_matrix, require_squarable
from ridgebench.arguments.precision import precision_of
from ridgebench.arrays import EPSILON, Floats, Indices, Matrix
from ridgebench.kernel import Kernel, Monomials, PrecomputedKernel
from ridgebench.kernel.precomputed_kernel import as_kernel_matrix
from ridgebench.kernel.registry import PRECOMPUTED, check_kernel_arguments, make_kernel
from ridgebench.linalg.matrices import ComputedRows, RowIndex, row_classes, take_rows
from ridgebench.predictor.kernel import KernelPredictor
from ridgebench.predictor.linear import LinearPredictor
from ridgebench.solvers.ridge import KernelRidgeProblem, LinearRidgeProblem, RidgeProblem
from ridgebench.solvers.ridge.reduced_set import LinearReducedSet, needs_whitening, whitening
from ridgebench.solvers.ridge.thresholds import STORED_FEATURES


class KernelDesign:
    """The training rows as a solver sees them: `matrix` is a kernel if `is_kernel`, else features.

    `kernel` is the name of a kernel's class, or a function of two matrices. A basis restricts the
    model to the span of its rows, which makes it linear in at most as many features. With a
    precomputed kernel, the basis is its own kernel matrix and X is the kernel against it.

    A caller that is done with the design before X can change passes `copy=False`. One that has
    converted X passes its former `precision`; the attribute of that name belongs to `matrix`.
    One that poses its own problem on `matrix` passes `whiten`, so that the penalty is the squared
    norm of the coefficients. A large reduced set is computed in blocks, unless `matrix` is read.
    """

    _kernel: Kernel | PrecomputedKernel | Monomials | None = None
    _kernel_matrix: Floats | None = None
    _whitening: Floats | None = None
    _penalty_matrix: Floats | None = None
    _span: LinearReducedSet | None = None
    _bias = 0.0
    precision: float | Floats = EPSILON

    def __init__(
        self,
        X: Any,
        kernel: Any,
        basis: Any,
        parameters: dict[str, Any],
        *,
        default_bias: float = 1.0,
        copy: bool = True,
        precision: float | Floats | None = None,
        whiten: bool = False,
    ) -> None:
        check_kernel_arguments(kernel, parameters)
        self._columns, self._whitens = column_names(X), whiten
        if precision is None:
            precision = precision_of(X)
        if kernel == PRECOMPUTED:
            coarsest = max(np.max(precision), np.max(precision_of(basis)))
            self._from_precomputed(X, basis, copy, coarsest)
        else:
            is_read_only_file = isinstance(X, np.memmap) and X.mode == "r"
            copy = copy and not is_read_only_file
            rows = self._inputs = as_matrix(X, "X", copy=copy, keep_float32=True)
            if basis is not None:
                basis = as_test_matrix(basis, "basis_vectors", rows.shape[1])
            if kernel == "LinearKernel":
                bias = as_positive(parameters.get("bias", default_bias), "bias", allow_zero=True)
                self._from_features(rows, basis, bias, precision)
            else:
                centres = rows if basis is None else basis
                self._from_kernel(make_kernel(kernel, centres, parameters), rows, basis)
        self.is_kernel = self._points is self._kernel_matrix
        self.rows: int = self._points.shape[0]

    @cached_property
    def matrix(self) -> Matrix:
        """All rows at once, in float64."""
        return self._points[:].astype(float, copy=False)

    def problem(
        self, Y: Floats, intercept: bool = False, weights: Floats | None = None
    ) -> RidgeProblem:
        """Return the ridge problem on these rows. Its offsets carry the bias."""
        if self.is_kernel:
            return KernelRidgeProblem(self._points, Y, weights, intercept, precision=self.precision)
        data = self._points, Y, weights, intercept, self._bias
        return LinearRidgeProblem(
            *data, precision=self.precision, penalty_matrix=self._penalty_matrix
        )

    def predictor(
        self, coefficients: Floats, offsets: Any = 0.0
    ) -> LinearPredictor | KernelPredictor:
        """Return the model of coefficients for `matrix`, and of the offsets that a bias gives."""
        if self._whitening is not None:
            coefficients = self._whitening @ coefficients
        elif self._span is not None:
            coefficients, offsets = self._span.model(coefficients)
        if self._kernel is None:
            return LinearPredictor(coefficients, offsets, self._columns)
        return KernelPredictor(coefficients, self._kernel, self._columns)

    def check_penalty(self, penalty: float) -> None:
        """Refuse a penalty at which the rounding of the kernel's values would decide the fit."""
        if isinstance(self._kernel, Kernel) and self._kernel_matrix is not None:
            self._kernel.check_penalty(self._kernel_matrix, penalty)

    @cached_property
    def row_classes(self) -> Indices:
        """A number for each training row, which equal ones share."""
        return row_classes(self._inputs)

    def _from_features(
        self, features: Matrix, basis: Matrix | None, bias: float, precision: float | Floats
    ) -> None:
        require_squarable(features, "X")
        if basis is None:
            self._points, self._bias, self.precision = features, bias, precision
        else:
            self._span = LinearReducedSet(features, basis, bias, precision)
            # These features include the bias, and each mixes all columns.
            self._points, self.precision = self._span.features, np.max(precision)

    def _from_kernel(self, kernel: Kernel, rows: Matrix, basis: Matrix | None) -> None:
        if (features := kernel.explicit_features(rows)) is not None:
            self._kernel = features
            basis = None if basis is None else features.matrix(basis)
            self._from_features(features.matrix(kernel.checked(rows)), basis, 0.0, EPSILON)
            return
        self._kernel = kernel
        self._points = self._kernel_matrix = K = kernel.training_matrix()
        self.precision = kernel.precision
        if basis is None:
            return
        if self._whitens or needs_whitening(K, rows.shape[0], kernel.precision):
            self._whitening = whitening(K, kernel.precision)
        else:
            self._penalty_matrix = K
        mapping = self._whitening

        def features_of(block: RowIndex) -> Floats:
            own = take_rows(rows, block).astype(float, copy=False)
            return kernel.matrix(own) if mapping is None else kernel.product(own, mapping)

        shape = rows.shape[0], len(K) if mapping is None else mapping.shape[1]
        is_stored = shape[0] * shape[1] <= STORED_FEATURES
        self._points = features_of(slice(None)) if is_stored else ComputedRows(shape, features_of)

    def _from_precomputed(self, X: Any, basis: Any, copy: bool, precision: float) -> None:
        if basis is None:
            K = as_kernel_matrix(X, "X", precision)
            self._inputs = self._points = K
        else:
            K = as_kernel_matrix(basis, "basis_vectors", precision)
            rows = as_matrix(X, "X", copy=copy)
            self._inputs = as_test_matrix(rows, "X, the kernel against basis_vectors,", len(K))
            self._whitening = whitening(K, precision)
            self._points = self._inputs @ self._whitening
        self._kernel, self._kernel_matrix, self.precision = PrecomputedKernel(len(K)), K, precision
