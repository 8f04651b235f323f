"""examples/transformer.py against PyTorch, and the stubs against two type checkers."""

import importlib.util
import re
import runpy
import sys
import types

import numpy as np
import pytest
from support.emulate import ROOT, run

EXAMPLE = ROOT / "examples/transformer.py"
WRONG = """\
import numpy as np
from aclnn_py import functional as F
x = np.ones(3, np.float32)
print(F.layer_norm(x, [3], eps=1e-6).mean_out.shape, F.cast(x, np.float16), F.cat([x, x]).T)
F.add(x, x, alpah=2)
F.softmax(x, dim="last")
F.add(x, x, 1, x)
F.layernorm(x, [3])
"""


def loss_in_torch(torch, w, tokens, targets, heads):
    functional = torch.nn.functional

    def norm(x, name):
        return functional.layer_norm(x, x.shape[-1:], w[f"{name}.scale"], w[f"{name}.shift"])

    x = w["tokens"][tokens] + w["places"]
    projections = (norm(x, "norm1") @ w[name] for name in ("query", "key", "value"))
    q, k, v = (each.unflatten(-1, (heads, -1)).transpose(1, 2) for each in projections)
    attended = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
    x = x + attended.transpose(1, 2).flatten(2) @ w["mix"]
    x = x + (norm(x, "norm2") @ w["up"]).relu() @ w["down"]
    return functional.cross_entropy((x @ w["head"]).flatten(0, 1), targets.flatten())


def test_training_steps_match_pytorch(npu):
    torch = pytest.importorskip("torch")
    example = types.SimpleNamespace(**runpy.run_path(str(EXAMPLE)))
    ours, task = example.initial_weights(npu), example.counting_task(npu)
    theirs = {
        n: torch.tensor(w.numpy(), dtype=torch.float64).requires_grad_() for n, w in ours.items()
    }
    optimiser = torch.optim.SGD(theirs.values(), lr=0.3)
    for _ in range(2):
        optimiser.zero_grad()
        loss = loss_in_torch(torch, theirs, *(torch.tensor(t.numpy()) for t in task), example.HEADS)
        loss.backward()
        optimiser.step()
        assert example.train_step(ours, *task, rate=0.3) == pytest.approx(loss.item(), rel=1e-5)
        for name, weight in theirs.items():
            np.testing.assert_allclose(ours[name], weight.detach(), atol=1e-6, err_msg=name)


@pytest.mark.slow
@pytest.mark.parametrize(
    "checker",
    [("mypy", "--strict", "--follow-imports=silent"), ("pyright", "--pythonpath", sys.executable)],
    ids=["mypy", "pyright"],
)
def test_a_checker_accepts_the_example_and_rejects_wrong_calls(checker, tmp_path, monkeypatch):
    if importlib.util.find_spec(checker[0]) is None:
        pytest.skip(f"{checker[0]} is not installed")
    monkeypatch.setenv("PYRIGHT_PYTHON_IGNORE_WARNINGS", "1")  # it would ask for newer releases
    (tmp_path / "wrong.py").write_text(WRONG)
    done = run(
        sys.executable, "-m", *checker, EXAMPLE, tmp_path / "wrong.py", cwd=ROOT, check=False
    )
    errors = re.findall(r"(\w+\.pyi?):(\d+)[:\d -]* error", done.stdout)
    assert set(errors) == {("wrong.py", line) for line in "5678"}, done.stdout + done.stderr
