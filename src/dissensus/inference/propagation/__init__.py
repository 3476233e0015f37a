"""Expectation propagation for the model `bayes`."""
