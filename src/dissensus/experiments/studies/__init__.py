"""What one cell computes, for each kind of study."""
