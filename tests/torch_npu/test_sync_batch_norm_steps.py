"""The steps of SyncBatchNorm on the two halves of a batch, against BatchNorm on all of it."""

import pytest
import torch
import torch_npu
from torch.nn import functional as F

EPS, MOMENTUM = 1e-3, 0.25


def from_sums(halves, running, counts):
    sums = map(
        torch.stack, zip(*(torch_npu.batch_norm_reduce(x, EPS) for x in halves), strict=False)
    )
    return torch_npu.batch_norm_gather_stats_update(
        halves[0], *sums, *running, MOMENTUM, EPS, counts
    )


def from_statistics(halves, running, counts):
    stats = map(torch.stack, zip(*(torch.batch_norm_stats(x, EPS) for x in halves), strict=False))
    gather = torch.batch_norm_gather_stats_with_counts
    return gather(halves[0], *stats, *running, MOMENTUM, EPS, counts)


@pytest.mark.parametrize("gather", [from_sums, from_statistics])
def test_two_ranks_give_the_whole_batchs_results(gather):
    torch.manual_seed(0)
    x, weight, bias = (torch.randn(shape, requires_grad=True) for shape in [(5, 3, 2, 2), 3, 3])
    upstream, running = torch.randn_like(x), [torch.zeros(3), torch.ones(3)]
    npu_running = [each.npu() for each in running]
    y = F.batch_norm(x, *running, weight, bias, True, MOMENTUM, EPS)
    y.backward(upstream)

    halves, slopes = (each.detach().npu().split(3) for each in (x, upstream))
    w, b, counts = weight.detach().npu(), bias.detach().npu(), torch.tensor([12.0, 8.0]).npu()
    stats = gather(halves, npu_running, counts)
    outputs = [torch.batch_norm_elemt(half, w, b, *stats, EPS) for half in halves]
    pairs = list(zip(slopes, halves, strict=False))
    local = [torch.batch_norm_backward_reduce(*pair, *stats, w, True, True, True) for pair in pairs]
    sums = [first + second for first, second in zip(*local, strict=False)]
    by_input = [torch.batch_norm_backward_elemt(*p, *stats, w, *sums[:2], counts) for p in pairs]

    found = [torch.cat(outputs), torch.cat(by_input), *sums[2:], *npu_running]
    expected = [y, x.grad, weight.grad, bias.grad, *running]
    torch.testing.assert_close([each.cpu() for each in found], expected)
