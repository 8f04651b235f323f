"""Grid sampling and Fourier transforms through torch_npu, against the CPU, with gradients."""

import pytest
import torch
from support.against_cpu import assert_alike
from torch.nn import functional as F

pytestmark = pytest.mark.filterwarnings("ignore::aclnn_py.ChipMayDifferWarning")


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("align_corners", [False, True])
@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
@pytest.mark.parametrize(
    ("axes", "mode"),
    [(2, "bilinear"), (2, "nearest"), (2, "bicubic"), (3, "bilinear"), (3, "nearest")],
)
def test_grid_sample(axes, mode, padding, align_corners):
    image, grid = torch.randn(2, 3, *(1, 4, 5)[-axes:]), torch.randn(2, *[3] * axes, axes) * 1.5
    assert_alike(lambda *pair: F.grid_sample(*pair, mode, padding, align_corners), image, grid)


@pytest.mark.parametrize("align_corners", [False, True])
def test_affine_grid(align_corners):
    assert_alike(lambda x: F.affine_grid(x, (2, 1, 3, 4), align_corners), torch.randn(2, 2, 3))
    # For volumes, torch_npu has no gradient.
    theta, settings = torch.randn(2, 3, 4), ((2, 1, 2, 3, 4), align_corners)
    found = F.affine_grid(theta.npu(), *settings).cpu()
    torch.testing.assert_close(found, F.affine_grid(theta, *settings))


@pytest.mark.parametrize(
    "settings",
    [{}, {"center": False, "normalized": True}, {"onesided": False, "hop_length": 3}],
    ids=str,
)
@pytest.mark.parametrize("width", [16, 11])
@pytest.mark.parametrize("shape", [(50,), (2, 50)])
def test_stft(shape, width, settings):
    def call(x):
        window = torch.hann_window(width).to(x.device)
        return torch.stft(x, 16, win_length=width, window=window, return_complex=True, **settings)

    assert_alike(call, torch.randn(shape), tolerance=1e-4)


@pytest.mark.parametrize("settings", [{}, {"n": 5, "norm": "ortho"}, {"dim": 0}], ids=str)
def test_rfft(settings):
    assert_alike(lambda x: torch.fft.rfft(x, **settings), torch.randn(3, 8), tolerance=1e-4)
