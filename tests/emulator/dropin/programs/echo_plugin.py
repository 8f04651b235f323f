"""Operators that no torch_npu names. echo.c calls them."""

import sys
import warnings
from pathlib import Path

from aclnn_py.abi.relay import ChipMayDifferWarning
from aclnn_py.emulator import register
from aclnn_py.operators.kit.refusal import chip_may_differ

HEADER = Path(__file__).with_name("echo.h")


@register("aclnnEcho", header=HEADER)
def echo(out, *arguments):
    print(repr([str(each) if hasattr(each, "kind") else each for each in arguments]))


@register("aclnnAct", header=HEADER)
def act(out, action):
    if action == "prefix":
        print(sys.prefix)
    elif action == "warn":
        chip_may_differ("this is doubtful")
    elif action == "forbid warnings":
        warnings.simplefilter("error", ChipMayDifferWarning)
    elif action == "raise":
        raise ZeroDivisionError("on purpose")
    out += 1
