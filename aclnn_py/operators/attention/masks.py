"""The sparse modes. From 2 on, the chip goes by the mode and reads only a pattern from the mask."""

from __future__ import annotations

import numpy as np

from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.attention.core import NO_SCORE, Block, Window
from aclnn_py.operators.kit.parallel import slices
from aclnn_py.operators.kit.refusal import chip_may_differ

DEFAULT_MASK, ALL_MASK, LEFT_UP_CAUSAL, RIGHT_DOWN_CAUSAL, BAND = range(5)
PREFIX, COMPRESSED_PREFIX, CAUSAL_THEN_BAND, BAND_THEN_CAUSAL = range(5, 9)
TRIANGLE = (2048, 2048)
# What torch_npu passes for preTokens and nextTokens by default.
UNLIMITED = 2**31 - 1
_CHECKED_CORNER = 128


def is_compressed(mode: int) -> bool:
    return mode not in (DEFAULT_MASK, ALL_MASK, PREFIX)


def window_of(mode: int, rows: int, keys: int, before: int, after: int) -> Window:
    """What a mode up to BAND promises about one sequence."""
    if mode == ALL_MASK:
        return Window()
    diagonal = keys - rows if mode >= RIGHT_DOWN_CAUSAL else 0
    if mode in (LEFT_UP_CAUSAL, RIGHT_DOWN_CAUSAL):
        return Window(highest=diagonal)
    return Window(*(min(max(lead, -rows), keys) for lead in (diagonal - before, diagonal + after)))


def warn_unless_triangle(mask: Array, mode: int) -> None:
    corner = mask.reshape(mask.shape[-2:])[:_CHECKED_CORNER, :_CHECKED_CORNER] != 0
    if (corner == np.tri(_CHECKED_CORNER, dtype=np.bool_)).any():
        chip_may_differ(f"sparseMode {mode} needs a mask that is set just above its diagonal")


def warn_outside_window(mask: Array, window: Window) -> None:
    """The chip skips whole tiles on the word of preTokens and nextTokens."""
    *_, rows, keys = mask.shape
    if window.lowest <= 1 - rows and window.highest >= keys - 1:
        return
    for run in slices(rows, keys):
        leads = Block(run, run, run, slice(0, keys)).leads()
        outside = (leads < window.lowest) | (leads > window.highest)
        if (outside & (mask[..., run, :] == 0)).any():
            chip_may_differ("the mask shows scores outside preTokens and nextTokens")
            return


def warn_of_hidden_rows(maxima: Array) -> None:
    if (maxima == NO_SCORE).any():
        chip_may_differ("a row of scores is wholly masked, which needs innerPrecise 2")
