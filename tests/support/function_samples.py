"""Calls an operator's function on a sample, with the outputs left out."""

import warnings

import aclnn_py as aclnn
from aclnn_py import functional as F
from aclnn_py.abi.chips import chip_from_soc
from aclnn_py.conformance.runner import arrays_of, is_too_large
from aclnn_py.functional.interface import interface_of
from aclnn_py.operators.kit.registry import find_operator
from aclnn_py.operators.kit.sampling.catalog import cases_of


def each(function, value, *partners):
    if isinstance(value, list | tuple):
        return [each(function, *row) for row in zip(value, *partners, strict=True)]
    return None if value is None else function(value, *partners)


def valid_samples(name, device):
    cases = cases_of(name, chip_from_soc(device.soc))
    return [c for c in cases if c.values and not c.status and not c.lenient and not is_too_large(c)]


def uploaded(device, case):
    """The sample's arguments by the header's names, with tensors that hold its seeded values."""

    def upload(tensor, array):
        result = device.allocate(tensor.spec)
        if tensor.spec.format.is_private or tensor.spec.acl_dtype.is_packed:
            memory = device.full(result._storage.nbytes, 0x11, "uint8")
            return device.wrap(memory.address, tensor.spec, owner=memory)
        result.copy_from(array)
        return result

    arguments = dict(case.args)
    for name, arrays in arrays_of(case).items():
        twin = getattr(case.args[name], "same_as", None)
        arguments[name] = arguments[twin] if twin else each(upload, case.args[name], arrays)
    return arguments


def call_without_outputs(name, arguments):
    """The results by the header's names.

    An output is given only where the caller picks its shape, or asks for it by giving it.
    """
    interface = interface_of(find_operator(name).signature)
    function = getattr(F, interface.name)
    inputs = {slot.name: arguments.get(slot.declared) for slot in interface.inputs}
    inferred = aclnn.infer(name, soc=aclnn.current_device().soc, **arguments)
    specs = {s.name: each(lambda t: t.spec, arguments.get(s.declared)) for s in interface.outputs}
    inputs |= {s.name: specs[s.name] for s in interface.outputs if inferred[s.declared] is None}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", aclnn.ChipMayDifferWarning)
        try:
            result = function(**inputs)
        except TypeError as error:
            if "no input decides the shape" not in str(error):
                raise
            result = function(**inputs | specs)
    results = result if len(interface.results) > 1 else [result]
    return {slot.declared: value for slot, value in zip(interface.results, results, strict=False)}
