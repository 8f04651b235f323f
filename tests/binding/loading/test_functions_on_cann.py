"""`aclnn_py.functional` and repeated launches on the C stand-in, with and without the extension."""

import pytest

from aclnn_py.operators.index import MODULES
from aclnn_py.operators.kit.registry import find_operator

PRELUDE = """
import warnings
import numpy as np
from support.standin.inside import *
from aclnn_py import functional as F

warnings.simplefilter("error")
device = npu()
"""
both_paths = pytest.mark.parametrize("speedups", ["0", "1"])


@pytest.fixture(scope="module")
def everything(cann9, tmp_path_factory):
    standin = cann9.copy(tmp_path_factory.mktemp("everything") / "Ascend")
    for path in [*standin.lib64.glob("libopapi*"), *standin.headers.iterdir()]:
        path.unlink()
    declared = {name: str(find_operator(name).signature) for name in MODULES}
    standin.add_operators("libopapi.so", {n: s[len(n) + 1 : -1] for n, s in declared.items()})
    return standin


@pytest.mark.slow
@pytest.mark.parametrize(("soc", "speedups"), [("Ascend910B3", "1"), ("Ascend950PR_9599", "0")])
def test_every_function_on_its_samples(everything, soc, speedups):
    code = """
        from aclnn_py.operators.index import MODULES
        from support.standin.functions import verify_functions
        warnings.simplefilter("ignore", RuntimeWarning)
        print(verify_functions(device, MODULES, samples_of_each=3))
        """
    calls = everything.run(PRELUDE, code, STANDIN_SOC=soc, ACLNN_PY_SPEEDUPS=speedups)
    assert int(calls) > 2 * len(MODULES)


@both_paths
def test_a_prepared_call_sends_every_parameter_type(spare, speedups):
    operators = {
        "aclnnHandles": "const aclTensor* a, const aclScalar* b, const aclIntArray* c, "
        "const aclFloatArray* d, const aclBoolArray* e, const aclTensorList* f, "
        "const aclScalarList* g, aclDataType h, const char* i, uint64_t j, aclTensor* k",
        **{
            f"aclnnLong{reals}": ", ".join(
                f"int8_t a{i}, {'float' if i % 2 else 'double'} b{i}, bool c{i}, int d{i}"
                for i in range(reals)
            )
            for reals in (8, 9)  # as many as go in registers, and more
        },
    }
    spare.add_operators("libopapi_oam.so", operators)
    code = f"""
        from aclnn_py.binding.call import Call
        from aclnn_py.binding.prepared import Prepared
        from support.standin.echoes import Arguments
        from support.standin.operators import split_parameters

        maker = Arguments(device)
        for name, parameters in list({operators!r}.items()) * 20:
            values, echo = zip(*(maker.make(ctype) for ctype, _ in split_parameters(parameters)))
            call = Call(device._card, name, values)
            spare = device.empty(1, "int8")
            Prepared(call, range(1, len(call.tensors) + 1)).launch([spare, *call.tensors])
            assert last_launch()[1:] == list(echo), name
        assert live_objects() == 0
        """
    spare.run(PRELUDE, code, ACLNN_PY_SPEEDUPS=speedups)


@both_paths
def test_repeats_and_plans_compute_and_keep_the_threads_context(cann9, speedups):
    code = """
        from concurrent.futures import ThreadPoolExecutor

        second = npu(1)
        x, out = second.tensor(np.array([-2, 0.5, 2], np.float32)), second.zeros(3, "float32")
        plan = second.plan("aclnnHardtanhBackward", x, x, -1, 1, out)
        for run in (plan.run, lambda: F.hardtanh_backward(x, x, -1, 1, out=out)):
            for way in (run, lambda: ThreadPoolExecutor(1).submit(run).result()):
                out.copy_from(np.float32(7))
                for _ in range(3):
                    way()
                assert out.numpy().tolist() == [0, 0.5, 0] and current_device() == 0
        runtime().aclrtSetDevice(1)
        plan.run(), plan.run()
        plan.rebind(out=(other := second.zeros(3, "float32")))
        plan.run(), plan.run()
        assert other.numpy().tolist() == [0, 0.5, 0]
        plan.close()
        with raises(ValueError, "closed"):
            plan.run()
        assert live_objects() == 0
        """
    cann9.run(PRELUDE, code, ACLNN_PY_SPEEDUPS=speedups)


def test_a_size_that_the_data_decides(cann):
    cann.run(PRELUDE, 'assert F.nonzero(np.array([0, 5, 0, 7], "f4")).tolist() == [[1], [3]]')


def test_an_installed_operator_with_no_record_asks_for_its_outputs(spare):
    spare.add_operators(
        "libopapi_oam.so", {"aclnnMyMix": "const aclTensor* x, int n, aclTensor* y"}
    )
    code = """
        x = device.empty(2, "float32")
        with raises(TypeError, "my_mix: it is missing y", "by name"):
            F.my_mix(x, 3)
        assert F.my_mix(x, 3, y=x) is x and last_launch()[2] == 3
        assert F.my_mix(x, 3, y=aclnn.TensorSpec(5, "int8")).shape == (5,)
        assert "my_mix" in dir(F)
        # This aclnnAdd has no alpha, so our record is not about it.
        with raises(TypeError, "missing out"):
            F.add(x, x)
        assert F.add(x, x, out=x) is x
        """
    spare.run(PRELUDE, code)
