"""Every record's roles and output rule, held against its samples, and where it can be found."""

import contextlib
import importlib
import sys
import typing
from pathlib import Path

import pytest
from support.emulate import ROOT, run

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi import relay
from aclnn_py.abi.chips import CHIPS
from aclnn_py.abi.specs import TensorSpec
from aclnn_py.conformance.runner import specs_of
from aclnn_py.operators.index import MODULES
from aclnn_py.operators.kit import registry
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.inference import described, outputs_of
from aclnn_py.operators.kit.launch import NOTHING, tensors_in
from aclnn_py.operators.kit.record import nullable_of
from aclnn_py.operators.kit.refusal import Refusal
from aclnn_py.operators.kit.registry import find_operator
from aclnn_py.operators.kit.sampling.catalog import cases_of, samples_module

pytestmark = pytest.mark.usefixtures("no_warnings_left")
each_operator = pytest.mark.parametrize("name", MODULES)


@pytest.fixture
def no_warnings_left():
    """Phase one is called directly here, so no binding collects what it posts."""
    yield
    relay.collect()


def calls_of(name, *, valid=True):
    """The chip, the sample and its arguments by name, as phase one gets them."""
    for chip in CHIPS:
        for case in cases_of(name, chip):
            if valid == (not case.status):
                specs, parameters = specs_of(case), find_operator(name).signature.parameters
                yield chip, case, {p.name: described(p, specs.get(p.name)) for p in parameters}


def inferred(record, chip, arguments):
    return outputs_of(record, chip, [arguments[name] for name in record.names_of("in", "inout")])


def parameters_of(operands):
    return {tensor.name.partition("[")[0] for tensor in tensors_in(operands)}


def pairs(outcome, given):
    if outcome is None or given is None:
        return []
    return zip(outcome, given, strict=True) if isinstance(outcome, list) else [(outcome, given)]


def allocated(outcome, given):
    if isinstance(outcome, list):
        return [allocated(*pair) for pair in zip(outcome, given, strict=True)]
    if outcome is None or given is None:
        return None
    shape = given.shape if outcome.shape_from == "caller" else outcome.shape
    dtype = given.dtype if outcome.dtype_from == "caller" else outcome.dtype
    if outcome.storage_shape:
        return TensorSpec(shape, dtype, outcome.format, storage_shape=outcome.storage_shape)
    return TensorSpec(shape, dtype, given.format if shape != outcome.shape else outcome.format)


@each_operator
def test_the_roles_say_what_the_kernel_reads_and_writes(name):
    record, written = find_operator(name), set()
    for chip, case, arguments in calls_of(name):
        launch = record.plan(chip, *arguments.values())
        assert parameters_of(launch.reads) <= set(record.names_of("in", "inout")), case.why
        written |= parameters_of(launch.writes)
    assert written == set(record.names_of("out", "inout"))


@each_operator
def test_the_rule_gives_the_shapes_of_the_valid_samples(name):
    record = find_operator(name)
    for chip, case, arguments in calls_of(name):
        if case.lenient:
            continue
        for output, outcome in inferred(record, chip, arguments).items():
            for ours, given in pairs(outcome, arguments[output]):
                where = f"{output} of sample {case.seed} ({case.why}) on the {chip.family}"
                assert ours.shape == given.shape or ours.shape_from == "caller", where


@each_operator
def test_the_checks_accept_the_outputs_of_the_rule(name):
    record = find_operator(name)
    parameters = {parameter.name: parameter for parameter in record.signature.parameters}
    for chip, case, arguments in calls_of(name):
        if case.lenient:
            continue
        for output, outcome in inferred(record, chip, arguments).items():
            arguments[output] = described(parameters[output], allocated(outcome, arguments[output]))
        try:
            record.plan(chip, *arguments.values())
        except Refusal as refusal:
            pytest.fail(f"sample {case.seed} ({case.why}) on the {chip.family}: {refusal}")


@each_operator
def test_the_rule_answers_or_explains_an_invalid_call(name):
    record = find_operator(name)
    for chip, _, arguments in calls_of(name, valid=False):
        rows = zip(arguments.values(), record.nullable, strict=True)
        nulls = [ok for value, ok in rows if value is None or None in tuple_of(value)]
        if all(nulls):
            with contextlib.suppress(Refusal):
                inferred(record, chip, arguments)
    # A chip may take dtypes that our checks do not know of.
    for chip, case, arguments in calls_of(name):
        if not case.lenient:
            for tensor in tensors_in(list(arguments.values())):
                tensor.dtype = dt.FLOAT64 if tensor.dtype is dt.FLOAT32 else tensor.dtype
            assert list(inferred(record, chip, arguments)) == record.names_of("out")


def tuple_of(value):
    return value if isinstance(value, tuple) else ()


@each_operator
def test_the_full_name_stands_in_the_record_and_in_the_samples(name):
    record = find_operator(name)
    assert set(record.defaults) <= set(record.names_of("in", "inout"))
    for module in (f"{registry.PACKAGE}.{MODULES[name]}", samples_module(name)):
        source = Path(importlib.import_module(module).__file__).read_text(encoding="utf-8")
        assert f'"{name}"' in source, module


def test_two_records_of_one_name_are_an_error():
    find_operator("aclnnAdd")
    with pytest.raises(ValueError, match="aclnnAdd has two records"):
        registry.operator("aclnnAdd", dtypes=(), checks="all")(lambda chip: NOTHING)


def test_each_spelling_of_an_optional_parameter_admits_null():
    def plan(
        chip,
        required: TensorArg,
        union: TensorArg | None,
        optional: typing.Optional[TensorArg],  # noqa: UP045
        quoted: "typing.Optional[TensorArg]",  # noqa: UP045
        members: tuple[TensorArg | None, ...],
    ): ...

    assert nullable_of(plan, 5) == (False, True, True, True, True)


def test_a_record_is_loaded_on_demand():
    program = (
        "import sys; from aclnn_py.operators.kit.registry import find_operator\n"
        "find_operator('aclnnSqrt'); print(*sys.modules)"
    )
    loaded = run(sys.executable, "-c", program).stdout.split()
    families = {name.split(".")[2] for name in loaded if name.startswith(f"{registry.PACKAGE}.")}
    assert families == {"index", "kit", "elementwise"}
    assert not [name for name in loaded if ".sampl" in name]


@pytest.mark.slow
def test_nearly_every_refusal_of_the_core_families_is_reached_by_a_sample():
    """The whole count takes a minute: run the script alone for it."""
    done = run(sys.executable, ROOT / "scripts/refusals", "convolution", "matmul", "padding")
    assert "refusals are reached by no sample" in done.stdout
