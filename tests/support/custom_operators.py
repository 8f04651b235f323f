"""Operators that exist only for tests, registered like a user's own."""

import contextlib

import aclnn_py as aclnn


def declaration(name, parameters):
    return f"""
    aclnnStatus {name}GetWorkspaceSize({parameters}, uint64_t* size, aclOpExecutor** executor);
    aclnnStatus {name}(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream);
    """


@contextlib.contextmanager
def registered(name, parameters, function, **options):
    aclnn.emulator.register(name, declaration=declaration(name, parameters), **options)(function)
    try:
        yield name
    finally:
        aclnn.emulator.unregister(name)
