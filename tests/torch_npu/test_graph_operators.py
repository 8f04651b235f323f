"""The calls that torch_npu sends to graph operators."""

import pytest
import torch
import torch_npu
from support.against_cpu import assert_alike

only_910b = pytest.mark.skipif(
    "950" in torch.npu.get_device_name(), reason="torch_npu has no graph operators on the 950"
)


@only_910b
@pytest.mark.filterwarnings("ignore:Cannot create tensor with inter")
@pytest.mark.parametrize("shape", [(), (5,), (2, 3), (2, 3, 4, 5)])
@pytest.mark.parametrize("format", [0, 2, 3, 29])
def test_a_cast_with_default_settings_copies_in_a_base_format(shape, format):
    x = torch.randn(shape)
    cast = torch_npu.npu_format_cast(x.npu(), format)
    assert torch_npu.get_npu_format(cast) in (0, 2)
    assert torch.equal(cast.cpu(), x)


@pytest.mark.parametrize("p", [0, 0.5, 1, 2, 3, float("inf")])
@pytest.mark.parametrize("batch", [(), (2,)])
def test_the_gradient_of_cdist(batch, p):
    torch.manual_seed(0)
    x1, x2 = torch.randn(*batch, 4, 3), torch.randn(*batch, 5, 3)
    assert_alike(lambda a, b: torch.cdist(a, b, p), x1, x2, tolerance=1e-4)


@pytest.mark.filterwarnings("ignore::aclnn_py.ChipMayDifferWarning")
@pytest.mark.parametrize(
    "shapes", [[(0, 3), (4, 3)], [(0, 2, 3), (4, 3)], [(2, 1, 2, 3), (3, 4, 3)]]
)
def test_the_gradient_of_cdist_over_empty_and_broadcast_batches(shapes):
    torch.manual_seed(0)
    assert_alike(lambda a, b: torch.cdist(a, b, 1), *map(torch.randn, shapes))


@only_910b
def test_slice():
    x = torch.arange(24.0).reshape(2, 3, 4)
    assert torch.equal(torch_npu.npu_slice(x.npu(), [1, 0, 1], [1, 3, 2]).cpu(), x[1:, :, 1:3])
    with pytest.raises(RuntimeError, match=r"graph operator Slice, offsets is \[1, 0, 3\]"):
        torch_npu.npu_slice(x.npu(), [1, 0, 3], [1, 3, 2])


@only_910b
def test_a_convolution_that_takes_the_graph_route_says_how_to_leave_it():
    x = torch.ones(1, 1, 3, 3).npu()
    with pytest.raises(
        RuntimeError, match=r"(?s)graph operator Conv2D is not.*allow_internal_format"
    ):
        torch_npu.npu_conv2d(x, x, None, [1, 1], [0, 0], [1, 1], 1)
