import pytest
from support.header_samples import declare

from aclnn_py.abi.ffi import address_of, ffi, function_type, phase_one_type, phase_two_type
from aclnn_py.abi.headers import bundled_function, bundled_function_names, parse_operators


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("aclInit", "int(*)(char*)"),
        ("aclGetRecentErrMsg", "char*(*)(void)"),
        ("aclrtMalloc", "int(*)(uintptr_t*, size_t, int)"),
        ("aclrtMemcpy", "int(*)(uintptr_t, size_t, uintptr_t, size_t, int)"),
        ("aclrtCreateStream", "int(*)(uintptr_t*)"),
        ("aclrtStreamQuery", "int(*)(uintptr_t, int*)"),
        ("aclrtEventElapsedTime", "int(*)(float*, uintptr_t, uintptr_t)"),
        ("aclFloatToFloat16", "uint16_t(*)(float)"),
        ("aclCreateBoolArray", "uintptr_t(*)(_Bool*, uint64_t)"),
        ("aclCreateTensorList", "uintptr_t(*)(uintptr_t*, uint64_t)"),
        ("aclGetViewShape", "int32_t(*)(uintptr_t, int64_t**, uint64_t*)"),
    ],
)
def test_runtime_function_types(name, expected):
    assert function_type(bundled_function(name)) is ffi.typeof(expected)


def test_every_runtime_function_has_a_type():
    for name in bundled_function_names():
        function = bundled_function(name)
        assert len(function_type(function).args) == len(function.parameters)


def test_a_pointer_to_constant_pointers_keeps_its_spelling():
    assert bundled_function("aclCreateTensorList").parameters[0].ctype == "const aclTensor* const*"


@pytest.mark.parametrize(
    ("ctype", "value"),
    [
        ("const aclTensor*", 2**64 - 64),
        ("aclIntArray*", 0),
        ("aclDataType", -1),
        ("aclFormat", 47),
        ("bool", True),
        ("int8_t", -128),
        ("unsigned char", 255),
        ("short", -(2**15)),
        ("unsigned", 2**32 - 1),
        ("long long", -(2**63)),
        ("size_t", 2**64 - 1),
        ("float", 0.5),
        ("double", 0.1),
    ],
)
def test_values_cross_a_function_pointer_unchanged(ctype, value):
    pointer_type = phase_one_type(parse_operators(declare("f", f"{ctype} x"), "f.h")["f"])
    received = []

    @ffi.callback(pointer_type)
    def phase_one(x, workspace_size, executor):
        received.append(x)
        workspace_size[0], executor[0] = 2**40, 2**48
        return 161002

    outputs = ffi.new("uint64_t*"), ffi.new("uintptr_t*")
    assert ffi.cast(pointer_type, address_of(phase_one))(value, *outputs) == 161002
    assert received == [value]
    assert [each[0] for each in outputs] == [2**40, 2**48]


def test_phase_two_takes_plain_integers():
    assert phase_two_type() is ffi.typeof("int32_t(*)(uintptr_t, uint64_t, uintptr_t, uintptr_t)")
