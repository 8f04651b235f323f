"""Generates headers and C for operators, given as {name: "type name, type name"}."""

_ECHO = {
    "aclTensor*": "echoTensor",
    "aclScalar*": "echoScalar",
    "aclIntArray*": "echoIntArray",
    "aclFloatArray*": "echoFloatArray",
    "aclBoolArray*": "echoBoolArray",
    "aclTensorList*": "echoTensorList",
    "aclScalarList*": "echoScalarList",
    "char*": "echoString",
    "float": "echoReal",
    "double": "echoReal",
    "uint64_t": "echoUnsigned",
}


def split_parameters(parameters):
    """(type without const, name) of each parameter."""
    return [each.removeprefix("const ").rsplit(" ", 1) for each in parameters.split(", ")]


def header_text(operators):
    return "".join(
        f"ACLNN_API aclnnStatus {name}GetWorkspaceSize({parameters}, uint64_t* workspaceSize, "
        "aclOpExecutor** executor);\n"
        f"ACLNN_API aclnnStatus {name}(void* workspace, uint64_t workspaceSize, "
        "aclOpExecutor* executor, aclrtStream stream);\n"
        for name, parameters in operators.items()
    )


def source_text(operators, label=None):
    """Operators that echo their arguments as "label:name", or with no label do nothing at all."""
    lines = ['#include "standin.h"']
    for name, parameters in operators.items():
        body = "return standinPlan(workspaceSize, executor);"
        if label is not None:
            echoes = [
                f"{_ECHO.get(ctype, 'echoSigned')}({parameter});"
                for ctype, parameter in split_parameters(parameters)
            ]
            end = "return echoEnd(workspaceSize, executor);"
            body = " ".join([f'echoBegin("{label}:{name}");', *echoes, end])
        lines.append(f"int {name}GetWorkspaceSize({parameters}, PHASE_ONE_TAIL) {{ {body} }}")
        lines.append(f"PHASE_TWO({name})")
    return "\n".join(lines) + "\n"
