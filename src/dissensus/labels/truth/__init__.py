"""The probability of each label being an item's one right answer."""
