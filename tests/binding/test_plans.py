import itertools

import numpy as np
import pytest
from support.custom_operators import registered

import aclnn_py as aclnn

VALUES = np.array([-2, -0.5, 0.5, 2], np.float32)
# A bound of its own makes a call one that has not run before.
fresh_bounds = (1 + n / 1024 for n in itertools.count(1))


def make_plan(device, has_run, view=lambda tensor: tensor):
    x, out, bound = device.tensor(VALUES), device.empty(4, "float32"), next(fresh_bounds)
    arguments = view(device.tensor(VALUES + 10)), view(x), -1, bound, view(out)
    if has_run:
        device.call("aclnnHardtanhBackward", *arguments)
    return device.plan("aclnnHardtanhBackward", *arguments), x, out


@pytest.mark.parametrize("has_run", [False, True], ids=["repeatable", "refused"])
def test_a_plan_runs_again_and_follows_rebinding(npu, has_run):
    plan, x, out = make_plan(npu, has_run)
    assert not npu.emulated or plan.repeatable is not has_run
    plan.run()
    assert out.numpy().tolist() == [0, 9.5, 10.5, 0]
    x.copy_from(VALUES / 4)
    plan.run()
    other = npu.empty(4, "float32")
    plan.rebind(self=npu.tensor(VALUES + 1.25), out=other)
    plan.run()
    assert out.numpy().tolist() == [8, 9.5, 10.5, 12]
    assert other.numpy().tolist() == [8, 9.5, 0, 0]


def test_rebinding_may_change_offsets_and_aliasing(npu):
    plan, x, out = make_plan(npu, False)
    plan.rebind(gradOutput=x)
    plan.run()
    assert out.numpy().tolist() == [0, -0.5, 0.5, 0]
    plan.rebind(gradOutput=npu.tensor(np.arange(8, dtype=np.float32))[4:])
    plan.run()
    assert out.numpy().tolist() == [0, 5, 6, 0]


def test_rebinding_a_list(npu):
    first, second, out = npu.tensor(VALUES), npu.tensor(-VALUES), npu.empty(8, "float32")
    with npu.plan("aclnnCat", [first, second], 0, out) as plan:
        plan.run()
        plan.rebind(tensors=[second, first])
        plan.run()
    assert out.numpy().tolist() == [*-VALUES, *VALUES]


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        (lambda d: {"out": d.empty(5, "float32")}, ValueError, "out is float32"),
        (lambda d: {"out": d.empty(4, "float16")}, ValueError, "out is float16"),
        (lambda d: {"out": d.empty(8, "float32")[::2]}, ValueError, "strides"),
        (lambda d: {"min": 0.0}, TypeError, "only tensors"),
        (lambda d: {"result": None}, TypeError, "result"),
    ],
)
def test_a_refused_rebinding_leaves_the_plan_as_it_was(npu, change, error, words):
    plan, _, out = make_plan(npu, False)
    with pytest.raises(error, match=words):
        plan.rebind(**change(npu))
    plan.run()
    assert out.numpy().tolist() == [0, 9.5, 10.5, 0]


def test_a_plan_with_a_workspace_moves_between_streams(emulator):
    plan, _, out = make_plan(emulator, False, lambda tensor: tensor[::2])
    assert plan.workspace_size > 0
    plan.run()
    with emulator.stream() as stream:
        stream.wait(emulator.default_stream)
        plan.run()
    assert out[::2].numpy().tolist() == [0, 10.5]


@pytest.mark.parametrize("has_run", [False, True])
def test_a_closed_plan_holds_nothing_and_does_not_run(emulator, has_run):
    plan = make_plan(emulator, has_run)[0]
    plan.run()
    held = emulator.memory_info().allocated
    plan.close()
    plan.close()
    assert emulator.memory_info().allocated == held - 3 * 512
    assert "executors" not in aclnn.emulator.live_objects()
    with pytest.raises(ValueError, match="closed"):
        plan.run()


def test_a_dropped_plan_is_released(emulator):
    make_plan(emulator, False)[0].run()
    emulator.synchronize()
    assert "executors" not in aclnn.emulator.live_objects()


def scale(x, factor, out):
    out[...] = x * factor


def double_and_copy(selfRef, out):
    selfRef *= 2
    out[...] = selfRef


def negate(out, x):
    out[...] = -x


@pytest.mark.parametrize(
    ("name", "parameters", "function", "factor"),
    [
        ("aclnnScale", "const aclTensor* x, const aclScalar* factor, aclTensor* out", scale, 3),
        ("aclnnDouble", "aclTensor* selfRef, aclTensor* out", double_and_copy, 2),
        ("aclnnOutFirst", "aclTensor* out, const aclTensor* x", negate, -1),
    ],
)
def test_rebinding_a_generated_operator_whose_kernel_numbers_its_tensors_otherwise(
    emulator, name, parameters, function, factor
):
    x, first, second = (emulator.tensor(VALUES) for _ in range(3))
    arguments = {scale: (x, 3.0, first), double_and_copy: (x, first), negate: (first, x)}[function]
    with registered(name, parameters, function), emulator.plan(name, *arguments) as plan:
        plan.rebind(out=second)
        plan.run()
        assert plan.repeatable
    assert second.numpy().tolist() == (VALUES * factor).tolist()
    assert first.numpy().tolist() == VALUES.tolist()


def test_an_executor_that_never_runs_is_destroyed_as_the_vendor_documents(emulator, monkeypatch):
    installation, calls = emulator._card.installation, []
    names = ["aclSetAclOpExecutorRepeatable", "aclDestroyAclOpExecutor"]

    def spy(name, function):
        return lambda executor: calls.append(name) or function(executor)

    for name in names:
        monkeypatch.setitem(installation._functions, name, spy(name, installation.function(name)))
    spec = aclnn.TensorSpec(4, "float32")
    emulator.check("aclnnHardtanhBackward", spec, spec, -1, 1, spec)
    make_plan(emulator, False)[0].close()
    make_plan(emulator, True)[0].close()
    assert calls == names * 3
