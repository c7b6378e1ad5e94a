"""The numbers by which ridge regression chooses its routes and judges rounding."""

# Speed

# From this many penalties on, one decomposition costs less than a Cholesky factor for each.
MANY_PENALTIES = 4
# On fewer rows, a tridiagonal form saves less than loading its compiled loops costs.
TRIDIAGONAL_ROWS = 450
# Finding it reads the kernel once a row, which is slow once that has outgrown the cache. From this
# many rows on, matrix products find a band of this width sooner. But each penalty then costs more,
# so there must be this many rows for each penalty and each target.
BAND_ROWS, BAND_WIDTH, BAND_ROWS_A_SOLVE = 3200, 32, 60
# From this many values on, two Gram matrices take a third of the time of Householder's QR.
TWO_GRAMS_VALUES = 2**19
# Conjugate gradients on a fold are tried only if this many steps cost less than its system.
FEWEST_FOLD_STEPS = 30

# Memory

# Targets are taken in blocks of this many labels, but of no fewer targets than keep BLAS at speed.
BLOCK_LABELS, FEWEST_BLOCK_TARGETS = 2**21, 128
# A reduced set's features are kept up to this many values, 256 MB, and else computed in each pass.
STORED_FEATURES = 2**25

# Features

# A Gram matrix or a decomposition is trusted up to this condition number: ten digits remain.
SAFE_CONDITION = 1e6
# Least squares is refined beyond this condition number of XᵀX, where it would trail QR by two
# digits, and on up to this many values, where refining takes under a millisecond.
REFINED_CONDITION, REFINED_VALUES = 1e4, 2**14
# Conjugate gradients have fitted the rounding of float32 if it moves the fit by this share of the
# labels, which takes terms that cancel a hundredfold.
ITERATED_ROUNDING = 5e-5
# Inner products of wide rows serve down to this smallest eigenvalue, as a share of the trace.
SAFE_WIDE_EIGENVALUE = 1e-8
# A sparse column with this many times the squares of all smaller ones is kept out of them.
DOMINANT_COLUMN = 1e3

# Kernels

# A reduced set's kernel values serve as features if its own kernel has no larger a condition
# number, and the rows are so many times the basis that whitening them would cost more than it.
UNWHITENED_CONDITION, UNWHITENED_ROWS = 1e6, 20
# K + λI keeps six digits down to this smallest eigenvalue, as a share of the trace.
SAFE_KERNEL_EIGENVALUE = 1e-10
# Rows whose weights differ by more than this keep their digits only under Cholesky.
GRADED_WEIGHTS = 1e8
# What is this many times larger than rounding error is clearly apart from it.
CLEAR_GAP = 1e3
# A fit is refused where the rounding of K moves a typical prediction by this share of the labels.
LARGEST_ROUNDING_EFFECT = 0.005
# Labels lie in a span if no more than this share of their norm is outside it.
NEGLIGIBLE_LABELS = 1e-6

# Hold-outs

# A fold's system with a pivot below this share of its scale has lost half its digits.
SMALLEST_PIVOT = 1e-7
# A squared distance from the span of X below this is not taken as 1 − leverage, which cancels.
NEAR_SPAN = 1e-5
# An entry of a unit vector that is larger than this is never taken for rounding error.
LARGEST_NOISE = 1e-7
# A label less its residual keeps under eight digits below this share of the label.
TINY_PREDICTION = 1e-8
# The bound on the error of conjugate gradients on a fold, relative to the labels' norm.
FOLD_TOLERANCE = 1e-12
