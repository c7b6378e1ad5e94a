format: 1
title: Shogun notebook "Evaluation, Cross-Validation, and Model Selection"
source: Heiko Strathmann and Saurabh Mahindre
# The notebook was published without outputs, so only its prose can be checked.
experiments:
  toy_svm:
    stratified_folds_are_balanced:
      kind: claim
      place: Types of splitting strategies
      published: Stratified folds hold the same number of each class
      holds: always
    plain_folds_are_imbalanced:
      kind: claim
      place: Types of splitting strategies
      published: Plain splitting usually gives imbalanced folds
      holds: mostly
    error_rate_is_one_minus_accuracy:
      kind: claim
      place: Toy example, the seven measures
      published: The error rate is one minus the accuracy
      holds: always
    training_error_is_zero:
      kind: claim
      place: Toy example, the seven measures
      published: At width 0.001 the training error is zero
      holds: mostly
    validation_is_at_chance:
      kind: claim
      place: Toy example, a single cross-validation
      published: At width 0.001 the cross-validated accuracy is near chance
      holds: mostly
    runs_differ:
      kind: claim
      place: Toy example, ten cross-validations
      published: Repeated cross-validation gives different results
      holds: mostly
    #PINS toy_svm

  housing:
    tau_does_not_matter_for_ridge:
      kind: claim
      place: Regression, the sweep of τ
      published: For linear ridge τ does not matter
      holds: mostly
      erratum: It holds only up to τ of about 1; the published grid runs to 10.
    tau_matters_for_kernel_ridge:
      kind: claim
      place: Regression, the sweep of τ
      published: For kernel ridge τ matters
      holds: mostly
    surface_best_tau_depends_on_width:
      kind: claim
      place: Regression, before the 40 × 40 surface
      published: The width and τ are not independent of each other
      holds: mostly
    hand_picked_is_the_best:
      kind: claim
      place: Regression, the table of models
      published: τ = 0.05 and width 2 are the best parameters
      holds: mostly
      erratum: The lowest point of the notebook's own surface does better on fresh folds.
    grid_search_is_close:
      kind: claim
      place: Model selection using grid search
      published: The grid search's error is close to that of the hand-picked parameters
      holds: mostly
    grid_search_is_better:
      kind: claim
      place: Model selection using grid search
      published: The grid search does better than the hand-picked parameters
      holds: mostly
    #PINS housing
