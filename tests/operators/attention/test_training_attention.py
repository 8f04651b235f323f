"""Attention for training."""

import numpy as np
import pytest

import aclnn_py as aclnn
from aclnn_py.abi.chips import ASCEND_950
from aclnn_py.abi.relay import ChipMayDifferWarning
from aclnn_py.operators.kit.sampling.case import TensorCase
from aclnn_py.operators.kit.sampling.catalog import cases_of


@pytest.fixture(scope="module")
def device():
    with aclnn.Device(backend="emulator", soc="950") as device:
        yield device


THREE, PLANE = np.ones(3, np.float32), np.ones((1, 1, 2, 2), np.float32)


def attention_arguments(device, why, **changes):
    (case,) = (
        each for each in cases_of("aclnnFlashAttentionScoreV4", ASCEND_950) if why in each.why
    )

    def passed(value):
        if not isinstance(value, TensorCase):
            return value
        data = np.zeros(value.spec.shape) if value.data is None else value.data
        return device.tensor(np.asarray(data, value.spec.acl_dtype.numpy))

    return {name: passed(value) for name, value in case.args.items()} | changes


@pytest.mark.parametrize(
    ("changes", "name"),
    [
        ({"inputLayout": "TND"}, "layout TND"),
        ({"sparseMode": 5}, "sparseMode 5"),
        ({"prefixOptional": [1, 1]}, "prefixOptional"),
        ({"actualSeqQLenOptional": [1, 2]}, "actualSeqQLenOptional"),
        ({"qStartIdxOptional": [4]}, "qStartIdxOptional"),
        ({"sinkOptional": THREE}, "sinkOptional"),
        ({"realShiftOptional": PLANE}, "realShiftOptional"),
    ],
)
def test_attention_refuses_what_it_does_not_emulate_by_name(device, changes, name):
    changes = {
        key: device.tensor(value) if isinstance(value, np.ndarray) else value
        for key, value in changes.items()
    }
    with pytest.raises(aclnn.AclError, match=f"{name}.* is not emulated"):
        device.call(
            "aclnnFlashAttentionScoreV4", **attention_arguments(device, "no mask", **changes)
        )


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"innerPrecise": 0}, "wholly masked"), ({"nextTokens": 0}, "outside preTokens")],
)
def test_attention_warns_where_the_chip_would_not_follow_the_mask(device, changes, cause):
    def attend():
        device.call(
            "aclnnFlashAttentionScoreV4", **attention_arguments(device, "padding", **changes)
        )
        device.synchronize()

    with pytest.warns(ChipMayDifferWarning, match=cause):
        attend()
