"""The public API on the stand-ins: what C receives, and what comes back."""

import json

import pytest

PRELUDE = """
import json, warnings
import numpy as np
from support.standin.echoes import verify_echoes
from support.standin.inside import *
"""
EVERY_TYPE = {
    "aclnnHandles": "const aclTensor* self, const aclScalar* alpha, const aclIntArray* dims, "
    "const aclFloatArray* scales, const aclBoolArray* mask, const aclTensorList* tensors, "
    "const aclScalarList* scalars, aclTensorList* outs, aclTensor* out",
    "aclnnValues": "int8_t mode, float from, int groups, double lambda, bool keep, int32_t axis, "
    "const aclDataType dtype, int64_t n, uint64_t seed, const char* layout, char* reduction",
    # More of each class than any processor passes in registers.
    "aclnnLong": ", ".join(f"int8_t a{i}, float b{i}, bool c{i}, double d{i}" for i in range(11)),
}


@pytest.mark.parametrize(
    ("fixture", "library", "fault"),
    [
        ("cann8", "libaclnn_rand.so", None),
        ("cann9", "libopapi_oam.so", None),
        ("cann9", "libopapi_oam.so", "aclSetAclOpExecutorRepeatable=561000"),
    ],
)
def test_every_parameter_type_arrives_as_it_was_sent(request, tmp_path, fixture, library, fault):
    standin = request.getfixturevalue(fixture).copy(tmp_path / "Ascend")
    standin.add_operators(library, EVERY_TYPE)
    code = f"print(verify_echoes(npu(), {library!r}, {EVERY_TYPE!r}, rounds=20))"
    assert standin.run(PRELUDE, code, STANDIN_FAULT=fault) == "60\n"


def test_every_operator_of_cann_receives_what_was_sent(shared, spare, tmp_path):
    rows = (shared / "cann/signatures.tsv").read_text().splitlines()
    operators = {}
    for name, _, parameters in (row.split("\t") for row in rows):
        operators[name] = ", ".join(parameters.split("; ")[:-2])
    for path in [*spare.lib64.glob("libopapi*"), *spare.headers.iterdir()]:
        path.unlink()
    spare.add_operators("libopapi.so", operators)
    (tmp_path / "operators.json").write_text(json.dumps(operators))
    code = f"""
        with open("{tmp_path}/operators.json") as file:
            print(verify_echoes(npu(), "libopapi.so", json.load(file)))
        """
    assert int(spare.run(PRELUDE, code)) == len(rows) > 800


def test_an_argument_that_the_header_has_cannot_be_left_out(cann9):
    code = """
        tensor = npu().empty(1, "float32")
        with raises(TypeError, "aclnnAdd is missing other"):
            npu().call("aclnnAdd", self=tensor, out=tensor)
        assert last_launch() is None
        """
    cann9.run(PRELUDE, code)


def test_an_output_shape_that_depends_on_the_data(cann):
    code = """
        device = npu()
        for values, found in [([0, 5, 0, 7], [[1], [3]]), ([0, 0], [])]:
            source = device.tensor(np.array(values, np.float32))
            out = device.empty((len(values), 1), "int64")
            result = device.call_and_wait("aclnnNonzero", source, out)["out"]
            assert (result.shape, result.numpy().tolist()) == ((len(found), 1), found)
        assert live_objects() == 0  # The shapes' arrays among them.
        """
    cann.run(PRELUDE, code)


def test_typed_functions_run_on_the_library(cann):
    code = """
        warnings.simplefilter("error")
        gradient, values = np.array([[1, 2, 3], [-2, 0, 2]], np.float32)
        # The stand-in is told to ignore the bounds, which the emulator would not.
        assert aclnn.hardtanh_backward(gradient, values).tolist() == [1, 2, 3]
        # What the library refuses is not tried again on the emulator, which takes float16.
        with raises(aclnn.AclError, "161002", "the stand-in takes float32"):
            aclnn.hardtanh_backward(gradient.astype(np.float16), values.astype(np.float16))
        assert live_objects() == 0
        """
    cann.run(PRELUDE, code, STANDIN_WRONG_ANSWER=1)


def test_an_operator_that_cann_lacks_falls_back_for_numpy_arrays_only(cann):
    code = """
        ones = np.ones((1, 2, 2), np.float32)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            for _ in range(3):
                assert aclnn.addbmm(ones[0], ones, ones).tolist() == [[3, 3], [3, 3]]
        assert [each.category for each in caught] == [aclnn.FallbackWarning]
        assert "aclnnAddbmm" in str(caught[0].message)

        device = aclnn.Device()
        assert device.backend == "npu"
        assert "aclnnAddbmm" not in device.ops and "aclnnAdd" in device.ops
        tensor = device.tensor(ones)
        with raises(aclnn.MissingSymbolError, "aclnnAddbmm"):
            aclnn.addbmm(tensor[0], tensor, tensor)
        with npu(), raises(aclnn.MissingSymbolError, "aclnnAddbmm"):
            aclnn.addbmm(ones[0], ones, ones)
        """
    cann.run(PRELUDE, code)


def test_a_cache_key_that_a_refused_torch_call_left_on_the_thread_is_not_used(cann):
    code = """
        import ctypes
        values = npu().tensor(np.zeros(3, np.float32))
        opbase = ctypes.CDLL("libnnopbase.so")
        for act in (npu().call, npu().check, npu().plan):
            opbase.InitPTACacheThreadLocal()
            act("aclnnHardtanhBackward", values, values, -1.0, 1.0, values)
        """
    cann.run(PRELUDE, code)
