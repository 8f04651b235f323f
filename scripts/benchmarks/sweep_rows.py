"""The work of sweep.py, by family: plain PyTorch, on inputs whose size grows with a scale."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
import torch_npu
from torch.nn import functional as F


class Job(NamedTuple):
    inputs: Callable[[int], Sequence[torch.Tensor]]
    work: Callable[..., object]


def on_matrix(work: Callable[..., object], columns: int = 1024, dtype=torch.float32) -> Job:
    """Half a million elements at the usual size."""
    return Job(lambda n: [torch.randn(n * 2**19 // columns, columns).to(dtype)], work)


def with_index(work: Callable[..., object], columns: int = 256, *, by_element=False) -> Job:
    """A matrix, an index of its rows or of each row's elements, and values of its shape."""

    def inputs(n: int) -> list[torch.Tensor]:
        x = torch.randn(rows := n * 2**19 // columns, columns)
        index = torch.randint(columns, x.shape) if by_element else torch.randint(rows, (rows,))
        return [x, index, torch.randn_like(x)]

    return Job(inputs, work)


def on_table(work: Callable[..., object]) -> Job:
    """A table of 98 MiB, an index of one row, and a row."""
    return Job(lambda n: [torch.randn(6250, 4096), torch.tensor([5]), torch.randn(1, 4096)], work)


def gradient(forward: Callable[..., torch.Tensor]) -> Callable[..., object]:
    def work(x: torch.Tensor, *others: torch.Tensor) -> object:
        out = forward(x := x.detach().requires_grad_(), *others)
        return torch.autograd.grad(out, x, out)

    return work


def on_images(work: Callable[..., object]) -> Job:
    return Job(lambda n: [torch.randn(4 * n, 32, 64, 64)], work)


def resized(factor: float, mode: str, **options: bool) -> Callable[..., torch.Tensor]:
    return lambda x: F.interpolate(x, scale_factor=factor, mode=mode, **options)


def experts(x: torch.Tensor, weights: torch.Tensor) -> object:
    """Each of the experts gets as many rows."""
    if not x.is_npu:
        return x.view(len(weights), -1, x.shape[1]) @ weights
    sizes = torch.full((len(weights),), len(x) // len(weights), device=x.device)
    options = {"group_list": sizes, "split_item": 2, "group_type": 0, "group_list_type": 1}
    return torch.ops.npu.npu_grouped_matmul([x], [weights], **options)


def there_and_back(x: torch.Tensor, choices: torch.Tensor, weights: torch.Tensor) -> object:
    if x.is_npu:
        return torch.ops.npu.npu_moe_token_unpermute(
            *torch.ops.npu.npu_moe_token_permute(x, choices), weights
        )
    order = choices.flatten().argsort(stable=True)
    rows = x[order // choices.shape[1]] * weights.flatten()[order, None]
    return torch.zeros_like(x).index_add_(0, order // choices.shape[1], rows)


def bags(mode: str) -> Job:
    return with_index(lambda x, i, v: F.embedding_bag(i.view(-1, 16), x, mode=mode), 64)


def classes(work: Callable[..., torch.Tensor], columns: int = 1024) -> Job:
    """Scores, and a class for each row."""
    return Job(
        lambda n: [
            torch.randn(rows := n * 2**19 // columns, columns),
            torch.randint(columns, (rows,)),
        ],
        work,
    )


def attention(length: int, dtype: torch.dtype = torch.float32, **options: bool) -> Job:
    work = gradient(lambda *qkv: F.scaled_dot_product_attention(*qkv, **options))
    return Job(lambda n: list(torch.randn(3, n * 512 // length, 4, length, 64).to(dtype)), work)


def ctc(x: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
    return F.ctc_loss(x, labels, [len(x)] * len(labels), [labels.shape[1]] * len(labels))


# Each with its limit.
SMALL_JOBS = {
    "index_put of one row": (on_table(lambda x, i, v: x.__setitem__(i, v)), 50),
    "index_add of one row": (on_table(lambda x, i, v: x.index_add_(0, i, v)), None),
    "index_select from a transposed table": (on_table(lambda x, i, v: x.T.index_select(0, i)), 10),
}


def on_tensors(work: Callable[..., object], count: int, dtype=torch.float32) -> Job:
    return Job(lambda n: [torch.randn(n * 512, 1024).to(dtype) for _ in range(count)], work)


def on_heads(work: Callable[..., object]) -> Job:
    """Queries in BSND, with their cosines and sines."""
    return Job(lambda n: [torch.randn(1, n * 256, heads, 128) for heads in (16, 1, 1)], work)


def fused(name: str, plain: Callable[..., object]) -> Callable[..., object]:
    """torch_npu's function on its own tensors, and plain PyTorch on the CPU's."""
    return lambda x, *others: (getattr(torch_npu, name) if x.is_npu else plain)(x, *others)


def rotary(x: torch.Tensor, cos: torch.Tensor, sin: torch.Tensor) -> torch.Tensor:
    return x * cos + torch.cat([-x[..., 64:], x[..., :64]], -1) * sin


def add_rms_norm(x1: torch.Tensor, x2: torch.Tensor, gamma: torch.Tensor) -> torch.Tensor:
    return F.rms_norm(x1 + x2, gamma.shape, gamma)


def group_norm_silu(x: torch.Tensor, weight: None, bias: None, groups: int) -> torch.Tensor:
    return F.silu(F.group_norm(x, groups))


def cross_entropy(x: torch.Tensor, index: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    loss = fused("npu_cross_entropy_loss", F.cross_entropy)(x, index % x.shape[1])
    return loss[0] if x.is_npu else loss


def fused_adamw(weight: torch.Tensor, *others: torch.Tensor) -> None:
    grad, mean, square = others
    settings = {"lr": 1e-3, "beta1": 0.9, "beta2": 0.99, "weight_decay": 0.1, "eps": 1e-8}
    lists = [weight], [grad], [mean], [square.abs()], [], [weight.new_ones(())]
    torch._fused_adamw_(*lists, **settings, amsgrad=False, maximize=False)


UNARY = [
    "exp",
    "log",
    "sqrt",
    "rsqrt",
    "sin",
    "cos",
    "tan",
    "tanh",
    "sigmoid",
    "erf",
    "erfc",
    "erfinv",
    "expm1",
    "log1p",
    "asinh",
    "atan",
    "lgamma",
    "round",
    "sign",
    "frac",
    "isfinite",
    "nan_to_num",
    "logical_not",
]
ACTIVATIONS = [
    "relu",
    "gelu",
    "silu",
    "mish",
    "softplus",
    "elu",
    "hardswish",
    "leaky_relu",
    "logsigmoid",
    "glu",
    "softshrink",
]
BINARY = [
    "add",
    "mul",
    "div",
    "remainder",
    "fmod",
    "floor_divide",
    "pow",
    "atan2",
    "maximum",
    "logaddexp",
    "xlogy",
    "eq",
]

FAMILIES = {
    "elementwise": {
        **{name: on_matrix(getattr(torch, name)) for name in UNARY},
        **{name: on_matrix(getattr(F, name)) for name in ACTIVATIONS},
        **{f"gradient of {name}": on_matrix(gradient(getattr(F, name))) for name in ACTIVATIONS},
        **{name: on_tensors(getattr(torch, name), 2) for name in BINARY},
        "add in float16": on_tensors(torch.add, 2, torch.float16),
        "silu in bfloat16": on_matrix(F.silu, dtype=torch.bfloat16),
        "add of a row": on_matrix(lambda x: x + x[0]),
        "add of short rows": on_matrix(lambda x: x + x[0], 4),
        "add of a transpose": on_matrix(lambda x: x.view(1024, -1).T + x),
        "transposed copy": on_matrix(lambda x: x.T.contiguous()),
        "cast to int64": on_matrix(lambda x: x.long()),
        "power of a number": on_matrix(lambda x: x.abs() ** 1.7),
        "integer division": on_matrix(lambda x: (x * 999).long() // 7),
        "erf in float64": on_matrix(torch.erf, dtype=torch.float64),
        "where": on_tensors(lambda x, y: torch.where(x > 0, x, y), 2),
        "masked_fill": on_matrix(lambda x: x.masked_fill(x > 0, 1)),
        "clamp": on_matrix(lambda x: x.clamp(-1, 1)),
        "lerp": on_tensors(torch.lerp, 3),
        "addcdiv": on_tensors(torch.addcdiv, 3),
        "gradient of prelu": on_matrix(gradient(lambda x: F.prelu(x, x[0].detach()))),
        "equal": on_matrix(lambda x: torch.equal(x, x.clone())),
        "foreach": on_tensors(lambda *xs: torch._foreach_addcmul(xs, xs, xs), 4),
    },
    "training": {
        "norms of a list": on_tensors(lambda *xs: torch._foreach_norm(xs), 4),
        "fused AdamW": on_tensors(fused_adamw, 4),
        "swiglu": on_matrix(
            gradient(fused("npu_swiglu", lambda x: F.silu(x[:, :512]) * x[:, 512:]))
        ),
        "rotary_mul": on_heads(gradient(fused("npu_rotary_mul", rotary))),
        "add_rms_norm": on_matrix(lambda x: fused("npu_add_rms_norm", add_rms_norm)(x, x, x[0])),
        "cross_entropy_loss": with_index(gradient(cross_entropy)),
        "group_norm_silu": on_images(
            lambda x: fused("npu_group_norm_silu", group_norm_silu)(x, None, None, 8)
        ),
    },
    "reductions": {
        "sum of rows": on_matrix(lambda x: x.sum(1)),
        "sum of columns": on_matrix(lambda x: x.sum(0)),
        "sum of short rows": on_matrix(lambda x: x.sum(1), 4),
        "mean in bfloat16": on_matrix(lambda x: x.mean(1), dtype=torch.bfloat16),
        "nansum": on_matrix(lambda x: x.nansum(1)),
        "prod": on_matrix(lambda x: x.prod(1)),
        "amax": on_matrix(lambda x: x.amax(1)),
        "amax of short rows": on_matrix(lambda x: x.amax(1), 4),
        "max of columns": on_matrix(lambda x: x.max(0)),
        "argmax": on_matrix(lambda x: x.argmax(1)),
        "any": on_matrix(lambda x: x.any(1)),
        "var": on_matrix(lambda x: x.var(1)),
        "norm": on_matrix(lambda x: x.norm(2, 1)),
        "norm of order 1": on_matrix(lambda x: x.norm(1, 1)),
        "logsumexp": on_matrix(lambda x: x.logsumexp(1)),
        "cumsum": on_matrix(lambda x: x.cumsum(1)),
        "cummax": on_matrix(lambda x: x.cummax(1)),
        "cdist": Job(lambda n: [torch.randn(200 * n, 32), torch.randn(200, 32)], torch.cdist),
        "cdist of order 1": Job(
            lambda n: [torch.randn(2000 * n, 8)], lambda x: torch.cdist(x, x[:16], 1)
        ),
    },
    "indexing": {
        "index_select": with_index(lambda x, i, v: x.index_select(0, i)),
        "index": with_index(lambda x, i, v: x[i]),
        "gather": with_index(lambda x, i, v: x.gather(1, i), by_element=True),
        "gather by an expanded index": with_index(
            lambda x, i, v: x.gather(0, i[:, None].expand_as(x))
        ),
        "scatter": with_index(lambda x, i, v: x.scatter_(1, i, v), by_element=True),
        "scatter_add": with_index(lambda x, i, v: x.scatter_add_(1, i, v), by_element=True),
        "scatter_add by an expanded index": with_index(
            lambda x, i, v: x.scatter_add_(0, i[:, None].expand_as(x), v)
        ),
        "index_add": with_index(lambda x, i, v: x.index_add_(0, i, v)),
        "index_put, adding": with_index(lambda x, i, v: x.index_put_((i,), v, True)),
        "index_copy": with_index(lambda x, i, v: x.index_copy_(0, i, v)),
        "embedding and its gradient": with_index(gradient(lambda x, i, v: F.embedding(i, x))),
        "embedding_bag, sum": bags("sum"),
        "embedding_bag, max": bags("max"),
        "one_hot": with_index(lambda x, i, v: F.one_hot(i % 256, 256)),
        "masked_select": on_matrix(lambda x: x.masked_select(x > 0)),
        "masked_scatter": on_matrix(lambda x: x.masked_scatter(x > 0, x)),
        "nonzero": on_matrix(lambda x: (x > 0).nonzero()),
        "unique": with_index(lambda x, i, v: i.unique(return_inverse=True), 4),
        "bincount": with_index(lambda x, i, v: i.bincount(), 1),
        "histc": on_matrix(lambda x: x.histc()),
        "searchsorted in short rows": on_matrix(
            lambda x: torch.searchsorted(x.abs().cumsum(1), x), 8
        ),
    },
    "shapes": {
        "cat": on_matrix(lambda x: torch.cat([x, x], 1)),
        "stack": on_matrix(lambda x: torch.stack([x, x], -1)),
        "repeat": on_matrix(lambda x: x.repeat(1, 2)),
        "repeat_interleave": on_matrix(lambda x: x.repeat_interleave(2, 1)),
        "flip": on_matrix(lambda x: x.flip(1)),
        "roll": on_matrix(lambda x: x.roll(3, 1)),
        "tril": on_matrix(lambda x: x.tril()),
        "unfold and its gradient": on_matrix(gradient(lambda x: x.unfold(1, 8, 4))),
    },
    "sorting": {
        "sort": on_matrix(lambda x: x.sort(descending=True)),
        "topk of a vocabulary": on_matrix(lambda x: x.topk(50), 2**16),
        "topk in bfloat16": on_matrix(lambda x: x.topk(50), 2**16, torch.bfloat16),
        "topk of short rows": on_matrix(lambda x: x.topk(2), 16),
        "kthvalue": on_matrix(lambda x: x.kthvalue(100)),
        "median": on_matrix(lambda x: x.median()),
    },
    "matmul": {
        "mm": on_matrix(lambda x: x @ x[:512].t()),
        "mm in float16": on_matrix(lambda x: x @ x[:64].t(), dtype=torch.float16),
        "bmm of small matrices": on_matrix(lambda x: x.view(-1, 8, 8) @ x.view(-1, 8, 8)),
        "bmm of an expanded operand": on_matrix(
            lambda x: torch.bmm(x.view(-1, 4, 256), x[:64].view(256, 256).expand(len(x), -1, -1))
        ),
        "baddbmm": on_matrix(lambda x: (y := x.view(-1, 64, 64)).baddbmm(y, y, alpha=0.5)),
        "mv": on_matrix(lambda x: x.mv(x[0])),
        "addmv in bfloat16": on_matrix(lambda x: x[:, 0].addmv(x, x[0]), dtype=torch.bfloat16),
        "dot": on_matrix(lambda x: x.view(-1).dot(x.view(-1))),
        "addr": on_matrix(lambda x: x.addr(x[:, 0], x[0], beta=2, alpha=3)),
    },
    "convolution": {
        "3x3": on_images(lambda x: F.conv2d(x, x[0, :, :3, :3].expand(32, -1, -1, -1), padding=1)),
        "depthwise": on_images(lambda x: F.conv2d(x, x[0, :, None, :3, :3], groups=32)),
        "depthwise 1-D": on_images(lambda x: F.conv1d(x.flatten(2), x[0, :, :1, :4], groups=32)),
        "transposed": on_images(
            lambda x: F.conv_transpose2d(x, x[0, :, :2].reshape(32, 8, 4, 4), stride=2)
        ),
        "3-D": on_images(
            lambda x: F.conv3d(x.view(-1, 4, 8, 64, 64), x[0, 0, :9, :48].reshape(4, 4, 3, 3, 3))
        ),
        "unfold": on_images(lambda x: F.unfold(x, 3)),
        "unfold of patches": on_images(lambda x: F.unfold(x, 16, stride=16)),
        "fold": on_images(lambda x: F.fold(x.view(-1, 32 * 4, 1024), 64, 2, stride=2)),
    },
    "padding": {
        **{
            mode: on_images(lambda x, mode=mode: F.pad(x, (1, 2, 3, 4), mode))
            for mode in ("constant", "reflect", "replicate")
        },
        "gradient of reflect": on_images(gradient(lambda x: F.pad(x, (1, 2, 3, 4), "reflect"))),
    },
    "linalg": {
        "inverse": on_matrix(lambda x: x.view(-1, 32, 32).inverse()),
        "slogdet": on_matrix(lambda x: x.view(-1, 32, 32).slogdet()),
        "qr": on_matrix(torch.linalg.qr, 128),
        "svd": on_matrix(lambda x: torch.linalg.svd(x, full_matrices=False), 128),
        "cholesky": Job(
            lambda n: [(torch.eye(128) + 1).repeat(32 * n, 1, 1)], torch.linalg.cholesky
        ),
        "triangular_solve": on_matrix(
            lambda x: x.t().triangular_solve(x[:512] / 99, unitriangular=True), 512
        ),
        "cross": on_matrix(lambda x: torch.linalg.cross(x, x.flip(0)), 3),
    },
    "resampling": {
        **{mode: on_images(resized(2, mode)) for mode in ("nearest", "bilinear", "bicubic")},
        **{
            f"gradient of {mode}": on_images(gradient(resized(2, mode)))
            for mode in ("nearest", "bilinear", "bicubic")
        },
        "antialiased": on_images(resized(0.4, "bicubic", antialias=True)),
        "antialiased to a tenth": on_images(resized(0.1, "bicubic", antialias=True)),
        "trilinear": on_images(lambda x: resized(1.5, "trilinear")(x[None])),
    },
    "normalization": {
        "softmax": on_matrix(lambda x: x.softmax(1)),
        "softmax of short rows": on_matrix(lambda x: x.softmax(1), 8),
        "softmax of columns": on_matrix(lambda x: x.softmax(0)),
        "softmax in bfloat16": on_matrix(lambda x: x.softmax(1), dtype=torch.bfloat16),
        "gradient of log_softmax": on_matrix(gradient(lambda x: x.log_softmax(1))),
        "layer_norm": on_matrix(lambda x: F.layer_norm(x, x.shape[1:], x[0], x[1])),
        "layer_norm in bfloat16": on_matrix(
            lambda x: F.layer_norm(x, x.shape[1:]), dtype=torch.bfloat16
        ),
        "gradient of layer_norm": on_matrix(gradient(lambda x: F.layer_norm(x, x.shape[1:]))),
        "gradient of rms_norm": on_matrix(gradient(lambda x: F.rms_norm(x, x.shape[1:]))),
        "batch_norm in inference": on_images(
            lambda x: F.batch_norm(x, x[0, :, 0, 0], x[0, :, 0, 1].abs())
        ),
        "gradient of batch_norm": on_images(
            gradient(lambda x: F.batch_norm(x, None, None, training=True))
        ),
        "gradient of batch_norm of vectors": on_matrix(
            gradient(lambda x: F.batch_norm(x, None, None, training=True))
        ),
        "group_norm": on_images(lambda x: F.group_norm(x, 8)),
        "gradient of group_norm": on_images(gradient(lambda x: F.group_norm(x, 8))),
    },
    "losses": {
        "gradient of cross_entropy": classes(gradient(F.cross_entropy)),
        "gradient of nll_loss": classes(gradient(F.nll_loss), 8),
        **{
            f"gradient of {loss.__name__}": with_index(
                gradient(lambda x, i, v, loss=loss: loss(x, v))
            )
            for loss in (
                F.mse_loss,
                F.l1_loss,
                F.smooth_l1_loss,
                F.soft_margin_loss,
                F.binary_cross_entropy_with_logits,
            )
        },
        "gradient of binary_cross_entropy": Job(
            lambda n: list(torch.rand(2, n * 2**19)), gradient(F.binary_cross_entropy)
        ),
        "kl_div": Job(
            lambda n: list(torch.rand(2, n * 2**19)), lambda x, y: F.kl_div(x, y, reduction="sum")
        ),
        "multilabel_margin_loss": Job(
            lambda n: [
                torch.randn(n * 4096, 64),
                torch.randint(-16, 64, (n * 4096, 64)).clamp(min=-1),
            ],
            F.multilabel_margin_loss,
        ),
        "gradient of ctc_loss": Job(
            lambda n: [
                torch.randn(100, 16 * n, 32).log_softmax(2),
                torch.randint(1, 32, (16 * n, 20)),
            ],
            gradient(ctc),
        ),
    },
    "random numbers": {
        "uniform": on_matrix(lambda x: x.uniform_()),
        "normal": on_matrix(lambda x: x.normal_()),
        "randint": on_matrix(lambda x: x.random_(0, 99)),
        "bernoulli": on_matrix(lambda x: x.bernoulli_(0.3)),
        "exponential": on_matrix(lambda x: x.exponential_()),
        "randperm": on_matrix(lambda x: torch.randperm(x.numel(), device=x.device)),
        "gradient of dropout": on_matrix(gradient(F.dropout)),
        "multinomial": on_matrix(lambda x: x.abs().multinomial(8)),
        "multinomial with replacement": on_matrix(lambda x: x.abs().multinomial(8, True), 16),
    },
    "pooling": {
        **{
            f"{prefix}{name}": on_images(wrap(pool))
            for name, pool in {
                "max_pool2d": lambda x: F.max_pool2d(x, 3, 2, 1),
                "avg_pool2d": lambda x: F.avg_pool2d(x, 3, 2, 1),
                "max_pool3d": lambda x: F.max_pool3d(x, 2),
                "avg_pool3d": lambda x: F.avg_pool3d(x, 2),
                "adaptive_avg_pool2d": lambda x: F.adaptive_avg_pool2d(x, 7),
                "adaptive_max_pool2d to a point": lambda x: F.adaptive_max_pool2d(x, 1),
            }.items()
            for prefix, wrap in (("", lambda pool: pool), ("gradient of ", gradient))
        },
    },
    "attention": {
        "gradient": attention(512),
        "causal gradient": attention(512, is_causal=True),
        "gradient of short sequences": attention(16),
        "causal gradient in bfloat16": attention(512, torch.bfloat16, is_causal=True),
    },
    "experts": {
        "grouped product": Job(
            lambda n: [torch.randn(512 * n, 256), torch.randn(16, 256, 512)], experts
        ),
        "permutation and its inverse": Job(
            lambda n: [
                torch.randn(512 * n, 512),
                torch.randint(16, (512 * n, 4)),
                torch.rand(512 * n, 4),
            ],
            there_and_back,
        ),
    },
    "creation": {
        "arange": on_matrix(lambda x: torch.arange(x.numel(), device=x.device)),
        "linspace": on_matrix(lambda x: torch.linspace(0, 1, x.numel(), device=x.device)),
        "eye": on_matrix(lambda x: torch.eye(*x.shape, device=x.device)),
    },
}
