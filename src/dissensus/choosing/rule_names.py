"""The rules by which a list is chosen. The command reads this at start-up."""

from typing import Literal

Rule = Literal["best", "lottery", "greedy", "equal-shares"]
Completion = Literal["add1", "none"]
