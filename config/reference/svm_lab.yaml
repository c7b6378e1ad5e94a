format: 1
title: Lab "Advanced Machine Learning"
source: curiousml.github.io, teaching/3A-advanced-machine-learning/tp_advanced_machine_learning.html
experiments:
  polynomials:
    line_mse:
      kind: interval
      place: Q8
      published: [0.043876, 0.272172]
      labels: &sides [train, test]
    quadratic_mse:
      kind: interval
      place: Q9
      published: [0.025402, 0.137767]
      labels: *sides
    cubic_coefficients:
      kind: interval
      place: Q10 c
      published: [0.969006, -0.743823, -0.890035, 1.413143]
      labels: &powers [intercept, x, x², x³]

    line_trains_better_than_it_tests:
      kind: claim
      place: Q8
      published: The line is more accurate on its training points than on test points
      holds: mostly
    quadratic_beats_line:
      kind: claim
      place: Q9
      published: The quadratic has a lower test error than the line
      holds: mostly
    quadratic_overfits_less:
      kind: claim
      place: Q9
      published: The quadratic overfits less than the line
      holds: mostly
      note: Overfitting is the test error less the training error.
    cubic_is_similar_to_truth:
      kind: claim
      place: Q10 c
      published: The cubic's coefficients are similar to the true ones
      holds: mostly
    degree_14_interpolates:
      kind: claim
      place: Q10 d
      published: The polynomial of degree 14 passes through all 15 points
      holds: always
    degree_train_error_falls:
      kind: claim
      place: Q10 e
      published: The training error falls as the degree rises
      holds: always
    degree_test_error_falls_then_rises:
      kind: claim
      place: Q10 e
      published: The test error falls and then rises with the degree
      holds: mostly
    large_alphas_give_many_zeros:
      kind: claim
      place: Q11
      published: A large α gives many zero coefficients
      holds: mostly
      note: Large is 0.01 and above, the top three of the seven values.
    lasso_limits_overfitting:
      kind: claim
      place: Q11
      published: The lasso limits the overfitting of degree 14
      holds: mostly
    lasso_train_error_falls:
      kind: claim
      place: Q12
      published: The training error falls with α
      holds: always
    lasso_test_error_falls_then_rises:
      kind: claim
      place: Q12
      published: The test error rises again once α is small enough
      holds: mostly
    #PINS polynomials

  cancer:
    untuned_accuracy:
      kind: interval
      place: Q14
      published: 0.937063
    tuned_accuracy:
      kind: interval
      place: Q15
      published: 0.916084
    tuned_recall:
      kind: interval
      place: Q16
      published: 0.909091
    tuned_precision:
      kind: interval
      place: Q16
      published: 0.877193
    tuned_false_positive_rate:
      kind: interval
      place: Q17
      published: 0.079545
    moved_accuracy:
      kind: interval
      place: Q21
      published: 0.888112
    moved_recall:
      kind: interval
      place: Q21
      published: 0.945455
    moved_recall_in_the_prose:
      kind: interval
      of: moved_recall
      place: Q21, closing sentence
      published: 0.96
      corrected: 0.945455
      erratum: The output above the sentence says 0.945455.

    tuning_improves_the_score:
      kind: claim
      place: Q15
      published: Tuning C improves the test score
      holds: mostly
      erratum: The lab's own score falls, from 0.937 to 0.916; its grid stops at C = 0.01.
    roc_is_above_the_diagonal:
      kind: claim
      place: Q19
      published: A good predictor's ROC curve lies above the diagonal
      holds: mostly
    moving_lowers_accuracy:
      kind: claim
      place: Q21
      published: Moving the threshold lowers the accuracy
      holds: mostly
    moving_raises_recall:
      kind: claim
      place: Q21
      published: Moving the threshold raises the recall
      holds: mostly
    #PINS cancer

  wine_color:
    shape:
      place: Part 3, the data
      published: [6497, 13]
    logistic_accuracy:
      kind: interval
      place: Q23
      published: 0.9483
    linear_svm_accuracy:
      kind: interval
      place: Q24
      published: 0.948923
    polynomial_accuracy:
      kind: interval
      place: Q26
      published: 0.963692

    degree_3_is_the_best:
      kind: claim
      place: Q26
      published: Degree 3 is the best polynomial kernel
      holds: mostly
      erratum: Higher degrees win. The lab printed the estimator's default degree, not the chosen one.
    polynomial_beats_linear:
      kind: claim
      place: Q26
      published: The polynomial SVM scores higher than the linear models
      holds: mostly
    #PINS wine_color
