"""Models of the votes that were never cast, and ways to complete a consultation with them."""
