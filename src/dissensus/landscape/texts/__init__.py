"""What the statements say: their terms, their themes, and which of them reword another."""
