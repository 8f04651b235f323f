"""Small headers for the tests of the header reader."""

import warnings

from aclnn_py.abi.headers import HeaderWarning, parse_operators

TAIL = "uint64_t* workspaceSize, aclOpExecutor** executor"
PHASE_TWO = "void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream"


def declare(name="aclnnFoo", parameters="const aclTensor* self", *, before="", second=PHASE_TWO):
    """Both phases of an operator, a line each."""
    first = f"{parameters}, {TAIL}" if parameters else TAIL
    return (
        f"{before}aclnnStatus {name}GetWorkspaceSize({first});\n"
        f"{before}aclnnStatus {name}({second});\n"
    )


def parse_with_warnings(text):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", HeaderWarning)
        operators = parse_operators(text, "foo.h")
    return operators, [str(each.message) for each in caught]


def spelled(signature):
    return ", ".join(f"{each.ctype} {each.name}" for each in signature.parameters)
