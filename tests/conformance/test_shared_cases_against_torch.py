"""The reference cases of Addbmm, HardtanhBackward and ReflectionPad3dBackward, against PyTorch."""

import json

import numpy as np
import pytest

from aclnn_py.abi.chips import chip_from_soc
from aclnn_py.abi.dtypes import BFLOAT16, FLOAT16
from aclnn_py.conformance.casefile import case_from_json
from aclnn_py.conformance.runner import arrays_of, run_on
from aclnn_py.conformance.tolerance import assert_close, widened
from aclnn_py.operators.kit.sampling.expected import Arguments

torch = pytest.importorskip("torch")


def addbmm(case, args):
    self, out = ("self", "out") if case.op == "aclnnAddbmm" else ("selfRef", "selfRef")
    (batches,) = np.broadcast_shapes(args.batch1.shape[:1], args.batch2.shape[:1])
    operands = args.batch1.expand(batches, -1, -1), args.batch2.expand(batches, -1, -1)
    want = torch.addbmm(args[self], *operands, beta=args.beta, alpha=args.alpha)
    terms = batches * args.batch1.shape[2]
    dtypes = {tensor.spec.acl_dtype for tensor in case.tensors()}
    options = {
        "dtype": next((dtype for dtype in (BFLOAT16, FLOAT16) if dtype in dtypes), None),
        "cube_math_type": args.cubeMathType,
        "reduction_length": terms + 1,
        "scale": abs(args.beta) + abs(args.alpha) * terms**0.5,
    }
    return out, want, options


def hardtanh_backward(case, args):
    bounds = (float(np.float32(bound)) for bound in (args.min, args.max))
    want = torch.ops.aten.hardtanh_backward(args.gradOutput, args.self, *bounds)
    return "out", want, {"rtol": 0, "atol": 0}


def reflection_pad3d_backward(case, args):
    want = torch.ops.aten.reflection_pad3d_backward(args.gradOutput, args.self, args.padding)
    return "gradInput", want, {"reduction_length": 27}


@pytest.mark.filterwarnings("ignore::aclnn_py.ChipMayDifferWarning")
@pytest.mark.parametrize("oracle", [addbmm, hardtanh_backward, reflection_pad3d_backward])
def test_values(npu, shared, oracle):
    chip = chip_from_soc(npu.soc)
    lines = (shared / "cases" / f"{oracle.__name__}.jsonl").read_text(encoding="utf-8").splitlines()
    cases = [case_from_json(json.loads(line)) for line in lines]
    cases = [c for c in cases if c.values and chip_from_soc(c.soc).family == chip.family]
    assert cases
    for case in cases:
        before = arrays_of(case)
        wide = {name: torch.tensor(widened(array)) for name, array in before.items()}
        name, want, options = oracle(case, Arguments(case, chip, wide))
        assert_close(run_on(npu, case, before)[name], want, **options, name=case.why)
