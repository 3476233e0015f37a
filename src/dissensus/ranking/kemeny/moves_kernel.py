"""`moves`, compiled."""

from numba.extending import register_jitable

from dissensus.compiled import kernel
from dissensus.ranking.kemeny import moves

for _called in (moves.may_save, moves.best_move, moves.move, moves.descend, moves.total_gain):
    register_jitable(_called)

best_move = kernel()(moves.best_move)
descend = kernel()(moves.descend)
shake = kernel()(moves.shake)
