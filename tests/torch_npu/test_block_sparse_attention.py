"""npu_block_sparse_attention, against PyTorch's attention under the mask that the blocks make."""

import torch
import torch_npu
from support.against_cpu import assert_alike
from torch.nn import functional as F


def test_results_and_gradients():
    torch.manual_seed(0)
    blocks = torch.tensor([[[[1, 0], [1, 1]], [[0, 1], [1, 0]]]], dtype=torch.int8)
    dense = blocks.repeat_interleave(4, 2).repeat_interleave(128, 3)[..., :6, :140].bool()

    def call(q, k, v):
        if q.is_cpu:
            return F.scaled_dot_product_attention(q, k, v, dense, scale=0.1, enable_gqa=True)
        layouts = {"q_input_layout": "BNSD", "kv_input_layout": "BNSD"}
        return torch_npu.npu_block_sparse_attention(
            q.half(), k.half(), v.half(), blocks.npu(), [4, 128], **layouts, scale_value=0.1,
            softmax_lse_flag=1,
        )[0].float()  # fmt: skip

    query, key, value = (torch.randn(1, *sizes, 128) for sizes in [(2, 6), (1, 140), (1, 140)])
    assert_alike(call, query, key, value, tolerance=5e-3)
