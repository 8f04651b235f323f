"""Our functions on torch_npu's tensors."""

import gc

import numpy as np
import pytest
import torch
import torch_npu

import aclnn_py as aclnn
from aclnn_py import functional as F
from aclnn_py.binding import torch_tensors

DTYPES = [torch.float32, torch.float16, torch.bfloat16]


def small_integers(*shape, dtype=torch.float32):
    """Their sums are exact in every dtype."""
    return torch.randint(-2, 3, shape, generator=torch.Generator().manual_seed(0)).to(dtype)


@pytest.fixture
def device():
    return aclnn.Device(backend="library")


@pytest.mark.parametrize("dtype", DTYPES)
def test_typed_functions_take_and_return_npu_tensors(dtype):
    shapes = (3, 10), (2, 4, 3), (2, 4, 5)
    bias, left, right = (small_integers(*shape, dtype=dtype) for shape in shapes)
    expected = torch.addbmm(bias[:, 1::2], left.mT, right)
    on_npu = bias.npu()
    result = aclnn.addbmm(on_npu[:, 1::2], left.npu().mT, right.npu())
    assert result.device.type == "npu"
    assert torch.equal((result + 1).cpu(), expected + 1)

    view, version = on_npu[:, 1::2], on_npu._version
    assert aclnn.addbmm_(view, left.npu().mT, right.npu()) is view
    bias[:, 1::2] = expected
    assert torch.equal(on_npu.cpu(), bias)
    assert on_npu._version > version


@pytest.mark.parametrize("batch", [2, 0])
def test_gradients_match_autograd(batch):
    x, weight = small_integers(batch, 3, 5, 5), small_integers(4, 3, 3, 3)
    gradient = small_integers(batch, 4, 3, 3)
    output = torch.conv2d(x.requires_grad_(), weight.requires_grad_())
    expected = torch.autograd.grad(output, (x, weight), gradient)
    results = aclnn.convolution_backward(
        gradient.npu(), x.npu(), weight.npu(), output_mask=(True, True, False)
    )
    assert results.grad_bias is None
    for result, wanted in zip(results[:2], expected, strict=True):
        assert torch.equal(result.cpu(), wanted)


def test_call_and_plan_write_into_torch_memory(device):
    x, out = small_integers(4).npu(), torch.zeros(8, device="npu")
    device.call("aclnnCat", [x, x], 0, out)
    assert out.tolist() == x.tolist() * 2
    with device.plan("aclnnHardtanh", x, -0.25, 0.25, out[4:]) as plan:
        plan.run()
        plan.rebind(out=out[:4])
        plan.run()
    assert out.tolist() == x.cpu().clamp(-0.25, 0.25).tolist() * 2


def test_each_launch_goes_to_torchs_current_stream(device):
    x, out = small_integers(4).npu(), torch.empty(4, device="npu")
    plan = device.plan("aclnnHardtanh", x, 0, 1, out)
    for stream in (torch.npu.Stream(), torch.npu.Stream(), torch.npu.default_stream()):
        queue = device._card.borrowed_queue(stream.npu_stream)
        queue.synchronize()
        with torch.npu.stream(stream):
            aclnn.hardtanh_backward(x, x)
            device.call("aclnnInplaceHardtanh", x, -9, 9)
            plan.run()
        expected = ["aclnnHardtanhBackward", "aclnnInplaceHardtanh", "aclnnHardtanh"]
        assert list(queue.launches) == expected
        stream.synchronize()
    plan.close()


def test_no_copy_is_made(device):
    base = torch.zeros(6, 4, device="npu")
    borrowed = torch_tensors.borrow(device, "x", base[1:, 1::2])
    assert borrowed.address == base[1:, 1::2].data_ptr()
    assert (borrowed.strides, borrowed.offset, borrowed.spec.storage_shape) == ((4, 2), 5, (24,))


def test_a_private_format_is_refused(monkeypatch):
    # The emulator cannot produce one, so torch_npu's answer is replaced.
    monkeypatch.setattr(torch_npu, "get_npu_format", lambda tensor: 29)
    with pytest.raises(ValueError, match=r"input has the private format FRACTAL_NZ.*format_cast"):
        aclnn.hardtanh(torch.zeros(16, 16, device="npu"))


def test_the_in_process_emulator_cannot_take_them():
    x = torch.zeros(2, device="npu")
    with pytest.raises(ValueError, match="self is on torch's npu:0"):
        aclnn.Device(backend="emulator").call("aclnnHardtanh", x, 0, 1, x)


@pytest.mark.parametrize("dtype", [*DTYPES, torch.int64, torch.bool])
def test_dlpack_to_torch_shares_memory(device, dtype):
    expected = small_integers(3, 4, dtype=dtype)
    tensor = device.from_dlpack(expected)[:, ::2]
    shared = torch.from_dlpack(tensor)
    assert (shared.device.type, shared.data_ptr()) == ("npu", tensor.address)
    del tensor
    gc.collect()
    device.tensor(np.full((3, 4), 7, np.float32))
    assert torch.equal(shared.cpu(), expected[:, ::2])


class OnlyDLPack:
    def __init__(self, tensor):
        self.__dlpack_device__ = lambda: (12, 0)
        self.__dlpack__ = lambda: torch.utils.dlpack.to_dlpack(tensor)


@pytest.mark.parametrize("producer", [lambda tensor: tensor, OnlyDLPack])
def test_dlpack_from_torch_shares_memory(device, producer):
    source = small_integers(3, 4).npu()[1:, 1:]
    tensor = device.from_dlpack(producer(source))
    assert tensor.address == source.data_ptr()
    expected = source.cpu().clamp(0, 1).tolist()
    aclnn.hardtanh_(tensor, 0, 1)
    device.synchronize()
    assert source.tolist() == expected


def test_dlpack_needs_only_the_alignment_of_an_element(device):
    source = torch.arange(8.0).npu()[1:]
    tensor = device.from_dlpack(OnlyDLPack(source))
    assert (tensor.address, tensor.offset) == (source.data_ptr(), 0)
    assert torch.from_dlpack(tensor[1:]).neg().tolist() == [-2, -3, -4, -5, -6, -7]


@pytest.mark.parametrize("dtype", DTYPES)
def test_functions_take_and_return_npu_tensors(dtype):
    x = small_integers(3, 4, dtype=dtype)
    ours = x.npu()
    pairs = [
        (F.matmul(ours, ours.T), x @ x.T),
        (F.add(ours, 2), x + 2),
        (F.cat([ours, x]), torch.cat([x, x])),
        (F.max_dim(ours, 0)[0], x.amax(0)),
        (F.masked_select(ours, ours > 0), x[x > 0]),
        (F.masked_select(ours, ours > 9), x[x > 9]),
        (F.nonzero(ours), x.nonzero()),
        (F.inplace_muls(ours, 2), 2 * x),
    ]
    assert pairs[-1][0] is ours
    for result, expected in pairs:
        assert result.is_npu
        torch.testing.assert_close(result.cpu(), expected, rtol=0, atol=0)


def test_a_function_takes_a_dlpack_tensor_and_a_tensor_a_torch_one(device):
    source = torch.arange(3.0).npu()
    result = F.neg(OnlyDLPack(source))
    assert result.numpy().tolist() == [0, -1, -2]
    result.copy_from(source * 2)
    assert (result.numpy().tolist(), device.tensor(source[1:]).numpy().tolist()) == (
        [0, 2, 4],
        [1, 2],
    )
