"""Graph capture, as torch_npu's users write it, against plain PyTorch on the CPU."""

import copy

import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch.testing import assert_close


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)
    yield
    assert (torch.ones(2).npu() + 1).tolist() == [2, 2]


def small_model():
    return nn.Sequential(nn.Linear(6, 8), nn.LayerNorm(8), nn.Tanh(), nn.Linear(8, 3))


def captured(function, **options):
    graph = torch.npu.NPUGraph()
    with torch.npu.graph(graph, **options):
        result = function()
    return graph, result


def test_a_capture_computes_nothing_and_a_replay_reads_the_captured_addresses():
    x, count = torch.ones(3).npu(), torch.zeros((), dtype=torch.int64).npu()
    graph, y = captured(lambda: x * count.add_(1))
    assert count.item() == 0
    kept, x = x, torch.full((3,), 100.0).npu()
    kept.copy_(torch.tensor([1.0, 2.0, 3.0]))
    graph.replay()
    graph.replay()
    assert (count.item(), y.tolist()) == (2, [2, 4, 6])


def test_whole_training_steps():
    model = small_model()
    ours = copy.deepcopy(model).npu()
    x, target = torch.zeros(4, 6).npu(), torch.zeros(4, 3).npu()

    def step(net, optimizer, x, target):
        loss = F.mse_loss(net(x), target)
        loss.backward()
        optimizer.step()
        return loss

    graph, loss = captured(lambda: step(ours, torch.optim.SGD(ours.parameters(), 0.1), x, target))
    for _ in range(3):
        batch = torch.randn(4, 6), torch.randn(4, 3)
        x.copy_(batch[0]), target.copy_(batch[1])
        graph.replay()
        model.zero_grad()
        assert_close(loss.cpu(), step(model, torch.optim.SGD(model.parameters(), 0.1), *batch))
    assert_close(ours.cpu().state_dict(), model.state_dict())


@pytest.mark.parametrize(
    "wrap",
    [
        lambda net, x: torch.npu.make_graphed_callables(net, (x,)),
        lambda net, x: torch.compile(net, backend="npugraphs"),
    ],
    ids=["make_graphed_callables", "npugraphs"],
)
def test_graphed_modules_train(wrap, monkeypatch):
    replays, replay = [], torch.npu.NPUGraph.replay
    monkeypatch.setattr(torch.npu.NPUGraph, "replay", lambda self: replays.append(replay(self)))
    model = small_model()
    ours = copy.deepcopy(model).npu()
    graphed = wrap(ours, torch.randn(4, 6).npu())
    for _ in range(4):
        x = torch.randn(4, 6)
        losses = []
        for net, call, batch in ((model, model, x), (ours, graphed, x.npu())):
            net.zero_grad()
            loss = call(batch).square().sum()
            loss.backward()
            losses.append((loss.item(), [each.grad.cpu() for each in net.parameters()]))
        assert_close(*losses, atol=1e-5, rtol=1e-4)
    assert len(replays) >= 4


def test_random_operators_draw_afresh_at_each_replay():
    x = torch.ones(4000).npu()
    graph, (dropped, uniform) = captured(lambda: (F.dropout(x, 0.25), torch.rand_like(x)))
    draws = []
    for _ in range(2):
        graph.replay()
        draws.append(torch.stack([dropped.cpu(), uniform.cpu()]))
        assert_close(draws[-1].mean(1), torch.tensor([1, 0.5]), atol=0.05, rtol=0)
    assert (draws[0] != draws[1]).any(1).all()


def test_a_side_stream_and_pinned_copies():
    source, result = torch.zeros(3).pin_memory(), torch.zeros(3).pin_memory()
    side = torch.npu.Stream()

    def work():
        x = source.to("npu", non_blocking=True)
        side.wait_stream(torch.npu.current_stream())
        with torch.npu.stream(side):
            doubled = x * 2
        torch.npu.current_stream().wait_stream(side)
        result.copy_(doubled + 1, non_blocking=True)

    graph, _ = captured(work)
    source.copy_(torch.arange(3))
    graph.replay()
    assert result.tolist() == [0, 0, 0]
    torch.npu.synchronize()
    assert result.tolist() == [1, 3, 5]


@pytest.mark.parametrize("updates_first", [True, False])
def test_a_task_update_changes_an_argument(updates_first):
    x, out = torch.arange(3.0).npu(), torch.zeros(3).npu()
    event, updater = torch.npu.ExternalEvent(), torch.npu.Stream()

    def work():
        stream = torch.npu.current_stream()
        event.wait(stream)
        event.reset(stream)
        torch.npu.graph_task_group_begin(stream)
        torch.mul(x, 2, out=out)
        return torch.npu.graph_task_group_end(stream), out + 1

    def update(factor):
        with torch.npu.stream(updater):
            torch.npu.graph_task_update_begin(updater, handle)
            torch.mul(x, factor, out=out)
            torch.npu.graph_task_update_end(updater)
            event.record(updater)

    graph, (handle, y) = captured(work)
    for factor in (5, 7):
        if updates_first:
            update(factor)
        graph.replay()
        later = y.clone()
        if not updates_first:
            assert not torch.npu.current_stream().query()
            update(factor)
        assert later.tolist() == [1, factor + 1, 2 * factor + 1]


@pytest.mark.parametrize(
    ("illegal", "words"),
    [
        (lambda x: x.sum().item(), r"107027.*\.item\(\)"),
        (lambda x: x.cpu(), r"1070(27|30).*graph capture"),
        (lambda x: torch.ones(3).npu(), r"1070(27|30).*graph capture"),
        (lambda x: torch.ones(3).to("npu", non_blocking=True), r"107000.*pageable"),
        (lambda x: x.nonzero(), r"107027.*shape of its result"),
        (lambda x: torch.npu.synchronize(), r"107027.*graph capture"),
        (lambda x: torch.npu.current_stream().record_event().synchronize(), r"107028.*capture"),
        (lambda x: torch.npu.current_stream().wait_stream(torch.npu.Stream()), r"107024.*outside"),
        (lambda x: torch.npu.Stream().wait_stream(torch.npu.current_stream()), r"107025.*rejoin"),
    ],
)
def test_what_a_capture_forbids(illegal, words):
    x = torch.ones(3).npu()
    with (
        torch.npu.stream(torch.npu.current_stream()),
        pytest.raises(RuntimeError, match=f"(?s){words}"),
    ):
        captured(lambda: illegal(x))


@pytest.mark.slow
def test_a_wait_for_an_event_that_nobody_records_fails_and_says_why():
    event, stream = torch.npu.ExternalEvent(), torch.npu.Stream()
    event.wait(stream)
    with pytest.raises(RuntimeError, match=r"(?s)507046.*nothing has written"):
        stream.synchronize()
    event.record()
    stream.synchronize()
