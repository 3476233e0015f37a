"""Training labels from conflicting ratings, and the classifier built on them."""
