"""The blocks of the core add up to plain attention, and its memory is linear in the length."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import aclnn_py as aclnn
from aclnn_py.abi.relay import ChipMayDifferWarning
from aclnn_py.operators.attention import core
from aclnn_py.operators.attention.samples import flash_reference
from aclnn_py.operators.attention.samples.plain import case_of, to_layout
from aclnn_py.operators.kit.signatures import field_of

FORWARD, BACKWARD = "aclnnFlashAttentionScoreV4", "aclnnFlashAttentionScoreGradV4"
TRIANGLE = ~np.tri(2048, dtype=np.bool_)


@pytest.fixture(scope="module")
def device():
    with aclnn.Device(backend="emulator", soc="950") as device:
        yield device


def prepared(device, rows, keys, heads=(4, 2), batch=2, size=4, **options):
    """The fields of both operators, as arrays and on the device."""
    random = np.random.default_rng([rows, keys])
    fields = {**flash_reference.DEFAULTS, "head_num": heads[0], "input_layout": "BSND", **options}
    shapes = {
        "query": (heads[0], rows),
        "dy": (heads[0], rows),
        "key": (heads[1], keys),
        "value": (heads[1], keys),
    }
    for name, shape in shapes.items():
        fields[name] = to_layout(random.standard_normal((batch, *shape, size), np.float32), "BSND")
    passed = {
        key: device.tensor(each) if isinstance(each, np.ndarray) else each
        for key, each in fields.items()
    }
    for out, like in [
        ("attention_out_out", "query"),
        ("dq_out", "query"),
        ("dk_out", "key"),
        ("dv_out", "value"),
    ]:
        passed[out] = device.empty(fields[like].shape, "float32")
    passed["attention_in"] = passed["attention_out_out"]
    for name in ("softmax_max", "softmax_sum"):
        passed[name] = passed[f"{name}_out"] = device.empty((batch, heads[0], rows, 8), "float32")
    return fields, passed


def train(device, passed):
    for op in (FORWARD, BACKWARD):
        device.call(op, **case_of(op, "", passed).args)
    device.synchronize()


def assert_plain(fields, passed):
    for name, expected in flash_reference.attention(fields).items():
        np.testing.assert_allclose(
            passed[name].numpy(), expected, rtol=1e-4, atol=1e-5, err_msg=name
        )


@given(
    st.integers(1, 19),
    st.integers(1, 19),
    st.sampled_from([0, 1, 2, 3, 4, 6]),
    st.integers(0, 9),
    st.integers(0, 9),
    st.sampled_from([50, 400, 3000]),
)
def test_any_cut_into_blocks_gives_plain_attention(
    device, rows, keys, mode, before, after, block_size
):
    random = np.random.default_rng(0)
    options = {
        0: {"pse_shift": random.standard_normal((2, 4, rows, keys), np.float32)},
        1: {"atten_mask": random.random((2, 4, rows, keys)) < 0.3},
        4: {"atten_mask": TRIANGLE, "pre_tokens": before, "next_tokens": after},
        6: {
            "atten_mask": ~np.tri(3072, 2048, dtype=np.bool_),
            "prefix": [keys, min(max(keys - rows, 0) + before, keys)],
        },
    }.get(mode, {"atten_mask": TRIANGLE})
    dropout = {"keep_prob": 0.5, "drop_mask": random.integers(0, 256, rows * keys, np.uint8)}
    fields, passed = prepared(device, rows, keys, sparse_mode=mode, **options, **dropout)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(core, "_SCORES_AT_ONCE", block_size)
        patch.setattr(core, "_LEAST_ROWS", 4)
        train(device, passed)
    assert_plain(fields, passed)


def test_its_own_dropout_is_that_of_the_mask_of_the_same_seed(device, monkeypatch):
    monkeypatch.setattr(core, "_SCORES_AT_ONCE", 1)
    fields, passed = prepared(device, 150, 7, keep_prob=0.75, seed=5, offset=12)
    mask = device.empty((1056,), "uint8")
    device.call("aclnnDropoutGenMask", [2, 4, 150, 7], 0.25, 5, 12, mask)
    train(device, passed)
    assert_plain({**fields, "drop_mask": mask.numpy()}, passed)


def test_a_compressed_shift_stands_for_the_whole_causal_bias(device):
    distance = np.arange(1030)[:, None] - np.arange(1030)
    whole = (-0.01 * distance).astype(np.float32)[None, None]
    causal = {"heads": (1, 1), "batch": 1, "sparse_mode": 2, "atten_mask": TRIANGLE}
    fields, passed = prepared(device, 1030, 1030, pse_shift=whole[:, :, -1024:], **causal)
    train(device, passed)
    assert_plain({**fields, "pse_shift": whole}, passed)


def peak_of(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


LENGTH = 6000
# The scores alone would take 137 MiB.
BUDGET = 16 << 20


@pytest.mark.parametrize(
    "options",
    [{}, {"keep_prob": 0.9, "sparse_mode": 3, "atten_mask": TRIANGLE}],
    ids=["full", "causal"],
)
def test_training_holds_no_matrix_of_scores(device, options):
    _, passed = prepared(device, LENGTH, LENGTH, heads=(1, 1), batch=1, **options)
    assert peak_of(lambda: train(device, passed)) < BUDGET


def infer(device, **fields):
    op = "aclnnFusedInferAttentionScoreV5"
    numbers = dict.fromkeys(
        ["antiquant_mode", "key_antiquant_mode", "value_antiquant_mode", "query_quant_mode"], 0
    )
    numbers |= {
        "num_heads": 1,
        "num_key_value_heads": 1,
        "block_size": 0,
        "softmax_lse_flag": False,
    }
    device.call(
        op,
        **case_of(
            op, "", {**flash_reference.DEFAULTS, **numbers, "input_layout": "BSH", **fields}
        ).args,
    )
    device.synchronize()


def test_inference_holds_no_matrix_of_scores(device):
    x, out = (device.zeros((1, LENGTH, 16), "float16") for _ in range(2))
    assert peak_of(lambda: infer(device, query=x, key=[x], value=[x], attention_out=out)) < BUDGET


def test_a_step_reads_only_its_own_blocks_of_the_cache(device):
    cache = device.zeros((2048, 128, 64), "float16")
    x, out = (device.zeros((1, 1, 64), "float16") for _ in range(2))
    paged = {
        "block_table": device.tensor(np.array([[2000, 7]], np.int32)),
        "block_size": 128,
        "actual_seq_lengths_kv": [130],
    }
    assert (
        peak_of(
            lambda: infer(device, query=x, key=[cache], value=[cache], attention_out=out, **paged)
        )
        < 1 << 20
    )


def test_what_the_tiling_refuses_passes_phase_one_and_fails_phase_two(device):
    _, passed = prepared(device, 16, 16, atten_mask=np.zeros((2, 1, 1, 16), np.bool_))
    arguments = case_of(FORWARD, "", passed).args
    device.check(FORWARD, **arguments)
    with pytest.raises(aclnn.AclError, match=r"is \(2, 1, 1, 16\).*\(2, 1, 16, 16\)") as caught:
        device.call(FORWARD, **arguments)
    assert caught.value.status == 561103


@pytest.mark.parametrize("field", ["d_scale_q", "d_scale_k", "d_scale_v"])
def test_what_is_not_emulated_is_refused_by_name(device, field):
    arguments = case_of(
        FORWARD, "", prepared(device, 2, 3, **{field: np.ones(1, np.float32)})[1]
    ).args
    (name,) = (each for each in arguments if field_of(each) == field)
    with pytest.raises(aclnn.AclError, match=f"{name} is not emulated"):
        device.call(FORWARD, **arguments)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"atten_mask": np.ones((2, 3), np.bool_), "inner_precise": 0}, "wholly masked"),
        ({"atten_mask": np.zeros((2, 3), np.bool_), "next_tokens": 0}, "outside preTokens"),
        ({"atten_mask": ~TRIANGLE, "sparse_mode": 2}, "just above its diagonal"),
    ],
)
def test_it_warns_where_the_chip_would_not_follow_the_mask(device, options, cause):
    with pytest.warns(ChipMayDifferWarning, match=cause):
        train(device, prepared(device, 2, 3, **options)[1])
