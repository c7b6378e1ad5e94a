"""Linear classifiers: logistic, multinomial, squared hinge and hinge losses along a path of C."""
