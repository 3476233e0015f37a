"""What a panel brings besides its scores: criteria, facts about the items, and conflicts."""
