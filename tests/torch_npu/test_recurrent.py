"""Recurrent layers and cells through torch_npu, against the CPU, with their gradients."""

import pytest
import torch
from support.against_cpu import assert_alike
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

ON_950 = "950" in torch.npu.get_device_name()
pytestmark = pytest.mark.filterwarnings("ignore::aclnn_py.ChipMayDifferWarning")

LENGTHS = torch.tensor([4, 2, 1])
SETTINGS = {
    "plain": {},
    "no bias": {"bias": False},
    "three layers": {"num_layers": 3, "batch_first": True},
    "both directions": {"bidirectional": True},
    "two layers, both directions": {"num_layers": 2, "bidirectional": True},
}


def states_for(kind, *shape):
    return [torch.randn(shape) for _ in range(2 if "LSTM" in kind else 1)]


def with_states(module, x, *states):
    return module(x, states if len(states) == 2 else states[0])


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("settings", SETTINGS.values(), ids=SETTINGS)
@pytest.mark.parametrize("kind", ["LSTM", "GRU", "RNN"])
def test_layers(kind, settings):
    module = getattr(nn, kind)(3, 5, **settings)
    count = module.num_layers * (1 + module.bidirectional)
    states = states_for(kind, count, 4 if module.batch_first else 2, 5)
    assert_alike(with_states, torch.randn(4, 2, 3), *states, module=module)
    assert_alike(lambda m, x: m(x)[0], torch.randn(4, 2, 3), module=module)


@pytest.mark.parametrize("name", [name for name in SETTINGS if name != "three layers"])
def test_an_lstm_on_packed_sequences(name):
    if ON_950 and name != "plain":
        pytest.skip("on the 950, torch_npu packs only for one layer and direction, with biases")

    def call(module, x):
        packed = pack_padded_sequence(x, LENGTHS)
        if x.is_npu:  # the gradient of packing does not know that torch_npu keeps the padding
            packed = packed._replace(data=x.flatten(0, 1))
        output, states = module(packed)
        if module.bidirectional:  # torch_npu drops the gradient of the reverse direction's states
            states = [each.detach() for each in states]
        return pad_packed_sequence(output)[0], states

    assert_alike(call, torch.randn(4, 3, 3), module=nn.LSTM(3, 5, **SETTINGS[name]))


@pytest.mark.parametrize("settings", SETTINGS.values(), ids=SETTINGS)
@pytest.mark.parametrize("kind", ["GRU", "RNN"])
def test_other_layers_on_sequences_that_the_cpu_packed(kind, settings):
    """torch_npu keeps the padding when it packs, and only its LSTM expects that."""

    def call(module, x):
        output, state = module(pack_padded_sequence(x.cpu(), LENGTHS).to(x.device))
        return pad_packed_sequence(output.cpu())[0], state.cpu()

    assert_alike(call, torch.randn(4, 3, 3), module=getattr(nn, kind)(3, 5, **settings))


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("kind", ["LSTMCell", "GRUCell", "RNNCell"])
def test_cells(kind, bias):
    if ON_950 and kind == "LSTMCell":
        pytest.skip("torch_npu has no LSTMCell on the 950")
    module = getattr(nn, kind)(3, 5, bias)
    assert_alike(with_states, torch.randn(2, 3), *states_for(kind, 2, 5), module=module)
