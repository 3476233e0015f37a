"""What the ratings show about the people who gave them."""
