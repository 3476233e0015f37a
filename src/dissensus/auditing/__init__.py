"""How far a vote model distorts the collective picture: splits, metrics and their ceilings."""
