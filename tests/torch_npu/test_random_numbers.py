"""Random numbers through torch_npu: one seed gives one mask, and each replay draws anew."""

import pytest
import torch
import torch_npu  # noqa: F401
from torch.nn import functional as F


@pytest.mark.skipif("950" in torch.npu.get_device_name(), reason="its two kernels draw differently")
@pytest.mark.parametrize("p", [0.1, 0.5])
def test_dropout_in_place_has_the_mask_of_plain_dropout(p):
    results = []
    for inplace in (False, True):
        torch.manual_seed(3)
        results.append(F.dropout(torch.ones(7, 99).npu(), p, inplace=inplace).cpu())
    torch.testing.assert_close(*results)


DRAWS = {
    "uniform": lambda x: x.clone().uniform_(),
    "normal": lambda x: x.clone().normal_(),
    "integers": lambda x: x.clone().random_(0, 1000),
    "any integers": lambda x: x.clone().random_(),
    "exponential": lambda x: x.clone().exponential_(),
    "multinomial": lambda x: x.multinomial(20),
    "dropout": F.dropout,
}


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_replays_draw_what_plain_calls_draw(draw):
    x, graph = torch.ones(200).npu(), torch.npu.NPUGraph()
    with torch.npu.graph(graph):
        out = draw(x)
    torch.manual_seed(5)
    replayed = [graph.replay() or out.tolist() for _ in range(2)]
    torch.manual_seed(5)
    assert replayed == [draw(x).tolist() for _ in range(2)]
    assert replayed[0] != replayed[1]
