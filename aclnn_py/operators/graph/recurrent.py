"""One direction of one LSTM layer. The weights are PyTorch's, transposed.

DynamicRNN has the input's and the hidden state's weights in one matrix, and V2 has them apart.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from aclnn_py.abi import dtypes as dt
from aclnn_py.abi.chips import Chip
from aclnn_py.abi.dtypes import Array
from aclnn_py.operators.graph.table import graph_operator
from aclnn_py.operators.kit import checks
from aclnn_py.operators.kit.arguments import TensorArg
from aclnn_py.operators.kit.launch import Launch
from aclnn_py.operators.kit.numerics import widen
from aclnn_py.operators.kit.refusal import not_emulated
from aclnn_py.operators.recurrent.kernels import LSTM, Layer, Weights

_PLAIN_LSTM = {
    # For the gradient, torch_npu's string reaches the overload for bool.
    "cell_type": ["LSTM", True],
    "cell_depth": [0, 1],
    "use_peephole": [False],
    "keep_prob": [1.0, -1.0],
    "cell_clip": [-1.0],
    "num_proj": [0],
    "time_major": [True],
    "activation": ["tanh"],
    "recurrent_activation": ["sigmoid"],
    "forget_bias": [0.0],
    "is_training": [False, True],
    "stateful": [False],
    "merge_mode": ["concat"],
}
_SAVED = ("i", "j", "f", "o", "h", "c", "tanhc")
_RESULTS = "y h c i j f o tanhc"
_UPSTREAM = "y init_h init_c h c dy dh dc i j f o tanhc seq_length"


def _layer_maker(
    tensors: dict[str, TensorArg | None], direction: str, gate_order: str
) -> tuple[list[Any], Callable[..., tuple[Layer, Array]]]:
    """The tensors that describe the layer, and what makes it and its input of their arrays."""
    if direction not in ("UNIDIRECTIONAL", "REDIRECTIONAL") or gate_order not in ("ifjo", "ifco"):
        raise not_emulated(f"direction={direction!r} with gate_order={gate_order!r}")
    x, y = _required(tensors, "x", "y")
    matrices = _required(tensors, *(["w"] if "w" in tensors else ["w_x", "w_h"]))
    checks.require_dtype(dt.FLOATS, x, *matrices)
    checks.require_rank((3,), y)
    checks.require_rank((2, 3), x)
    checks.require_rank((2,), *matrices)
    steps, batch, hidden = y.shape
    features, columns = x.shape[-1], LSTM.gates * hidden
    rows = [features + hidden] if len(matrices) == 1 else [features, hidden]
    for matrix, count in zip(matrices, rows, strict=True):
        checks.require_shape((count, columns), matrix)
    checks.require_shape((columns,), tensors.get("b"))
    checks.require_size(y.size, *_required(tensors, *_SAVED))
    checks.require_size(steps * batch * features, x)
    initial = [tensors["init_h"], tensors["init_c"]]
    checks.require_size(batch * hidden, *initial)
    # For no mask, torch_npu gives the gradients a scalar.
    mask = tensors["seq_length"] if getattr(tensors["seq_length"], "rank", 0) else None
    checks.require_shape((batch,) if mask and mask.rank == 1 else y.shape, mask)

    def make(x: Array, w: list[Array], b: Any, states: list[Any], live: Any) -> tuple[Layer, Array]:
        whole = widen(np.concatenate(w)).T
        weights = Weights(whole[:, :features], whole[:, features:], b if b is None else widen(b))
        first = [np.zeros(batch * hidden, np.float32) if s is None else widen(s) for s in states]
        if live is not None:
            live = (np.arange(steps)[:, None] < live)[..., None] if live.ndim == 1 else live != 0
        first = [state.reshape(batch, hidden) for state in first]
        layer = Layer(LSTM, weights, first, live, reverse=direction == "REDIRECTIONAL")
        return layer, widen(x).reshape(steps, batch, features)

    return [x, matrices, tensors.get("b"), initial, mask], make


def _required(tensors: dict[str, TensorArg | None], *names: str) -> list[TensorArg]:
    for name in names:
        checks.require(tensors[name], f"{name} is left out, and it is required")
    return [tensor for name in names if (tensor := tensors[name])]


@graph_operator("DynamicRNN", "x w b seq_length init_h init_c", _RESULTS, _PLAIN_LSTM)
@graph_operator("DynamicRNNV2", "x w_x w_h b seq_length init_h init_c", _RESULTS, _PLAIN_LSTM)
def dynamic_rnn(
    chip: Chip,
    direction: str = "UNIDIRECTIONAL",
    gate_order: str = "ijfo",
    **tensors: TensorArg | None,
) -> Launch:
    reads, make = _layer_maker(tensors, direction, gate_order)
    writes = _required(tensors, "y", *_SAVED)

    def kernel(*arrays: Any) -> tuple[Array, ...]:
        layer, x = make(*arrays)
        y, _, saved = layer.forward(x, writes[0].dtype)
        return y, *(each.reshape(out.shape) for each, out in zip(saved, writes[1:], strict=True))

    return Launch(kernel, reads, writes)


@graph_operator(
    "DynamicRNNGrad",
    f"x w b {_UPSTREAM} mask wci wcf wco",
    "dw db dx dh_prev dc_prev",
    _PLAIN_LSTM,
)
@graph_operator(
    "DynamicRNNV2Grad",
    f"x w_x w_h {_UPSTREAM} wci wcf wco mask",
    "dw_x dw_h db dx dh_prev dc_prev",
    _PLAIN_LSTM,
)
def dynamic_rnn_grad(
    chip: Chip,
    direction: str = "UNIDIRECTIONAL",
    gate_order: str = "ijfo",
    **tensors: TensorArg | None,
) -> Launch:
    reads, make = _layer_maker(tensors, direction, gate_order)
    y, dy, *last = _required(tensors, "y", "dy", "dh", "dc")
    by_weight = _required(tensors, *(["dw"] if "dw" in tensors else ["dw_x", "dw_h"]))
    db, dx, *by_state = _required(tensors, "db", "dx", "dh_prev", "dc_prev")
    for pair in [(y, dy), (reads[0], dx), *zip(reads[1], by_weight, strict=True)]:
        checks.require_same_shape(*pair)
    checks.require_shape((LSTM.gates * y.shape[2],), db)
    checks.require_size(y.shape[1] * y.shape[2], *last, *by_state)
    writes = [*by_weight, db, dx, *by_state]

    def kernel(saved: Sequence[Array], dy: Array, last: Sequence[Array], *arrays: Any) -> Any:
        layer, x = make(*arrays)
        slopes = [widen(each).reshape(y.shape[1:]) for each in last]
        saved = [widen(each).reshape(y.shape) for each in saved]
        of_x, of_states, found = layer.backward(x, saved, widen(dy), slopes)
        matrices = [found.of_input.T, found.of_hidden.T]
        matrices = matrices if len(by_weight) == 2 else [np.concatenate(matrices)]
        results = zip([*matrices, found.input_bias, of_x, *of_states], writes, strict=True)
        return [np.reshape(np.asarray(result), out.shape) for result, out in results]

    return Launch(kernel, [_required(tensors, *_SAVED), dy, last, *reads], writes)
