"""Each core operator on real shapes, as a call of ours and the same call of PyTorch's."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import torch
from convolution_rows import CONV_TBC_ROWS, CONVOLUTION_ROWS, ConvolutionRow, ConvTbcRow

import aclnn_py as aclnn

# (batches, M, K, N)
ADDBMM_ROWS = {
    "1024 batches of 16x16x16": (1024, 16, 16, 16),
    "256 batches of 64x64x64": (256, 64, 64, 64),
    "12 attention heads, 512x64x768": (12, 512, 64, 768),
    "4 batches of 1024x1024x1024": (4, 1024, 1024, 1024),
    "7 batches of 333x190x471": (7, 333, 190, 471),
}


class Workload(NamedTuple):
    """`shapes` are the operands'. Those at the positions in `batched` grow with the batch."""

    name: str
    shapes: list[tuple[int, ...]]
    batched: tuple[int, ...]
    ours: Callable
    peer: Callable
    batch_axis: int = 0
    depthwise: bool = False


def convolution(row: ConvolutionRow) -> Workload:
    axes = len(row.input) - 2
    names = "stride", "padding", "dilation", "transposed", "output_padding", "groups"
    options = {name: getattr(row, name) for name in names}
    geometry = [
        value if name in ("transposed", "groups") else [value] * axes
        for name, value in options.items()
    ]
    meta = torch.empty(row.input, device="meta"), torch.empty(row.weight, device="meta")
    output = tuple(torch.ops.aten.convolution(*meta, None, *geometry).shape)
    return Workload(
        f"ConvolutionBackward: {row.name}",
        [output, row.input, row.weight],
        (0, 1),
        lambda *operands: aclnn.convolution_backward(*operands, **options),
        lambda *operands: torch.ops.aten.convolution_backward(
            *operands, [output[1]], *geometry, [True] * 3
        ),
        depthwise=row.is_depthwise,
    )


def conv_tbc(row: ConvTbcRow) -> Workload:
    (time, batch, _), (taps, _, channels) = row.input, row.weight
    output = time + 2 * row.pad + 1 - taps, batch, channels
    return Workload(
        f"ConvTbcBackward: {row.name}",
        [output, row.input, row.weight, (channels,)],
        (0, 1),
        lambda *operands: aclnn.conv_tbc_backward(*operands, row.pad),
        lambda *operands: torch.ops.aten.conv_tbc_backward(*operands, row.pad),
        batch_axis=1,
    )


def products() -> Iterator[Workload]:
    yield from map(convolution, CONVOLUTION_ROWS)
    yield from map(conv_tbc, CONV_TBC_ROWS)
    for name, (b, m, k, n) in ADDBMM_ROWS.items():
        shapes = [(m, n), (b, m, k), (b, k, n)]
        yield Workload(f"Addbmm: {name}", shapes, (1, 2), aclnn.addbmm, torch.addbmm)


def streaming() -> Iterator[Workload]:
    """4M elements each."""
    yield Workload(
        "HardtanhBackward",
        [(16, 64, 64, 64)] * 2,
        (0, 1),
        aclnn.hardtanh_backward,
        lambda *operands: torch.ops.aten.hardtanh_backward(*operands, -1.0, 1.0),
    )
    yield Workload(
        "HardtanhBackward from 0 to 6",
        [(16, 64, 64, 64)] * 2,
        (0, 1),
        lambda *operands: aclnn.hardtanh_backward(*operands, 0, 6),
        lambda *operands: torch.ops.aten.hardtanh_backward(*operands, 0, 6),
    )
    yield Workload(
        "ReflectionPad3dBackward",
        [(2, 16, 34, 66, 66), (2, 16, 32, 64, 64)],
        (0, 1),
        lambda *operands: aclnn.reflection_pad3d_backward(*operands, 1),
        lambda *operands: torch.ops.aten.reflection_pad3d_backward(*operands, [1] * 6),
    )
