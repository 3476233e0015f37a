"""The Gibbs sampler behind `bayes`, in whole-array NumPy so that it starts at once."""
