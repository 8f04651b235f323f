"""The warnings that the phases give for any operator."""

import contextlib

import pytest

from aclnn_py import ChipMayDifferWarning, Device
from aclnn_py.operators.kit import registry
from aclnn_py.operators.kit.launch import NOTHING, Launch

pytestmark = [pytest.mark.npu_emulator, pytest.mark.filterwarnings("error")]


@pytest.fixture
def call():
    """Calls aclnnLayerNormBackward with another plan, which gets its three outputs."""
    name = "aclnnLayerNormBackward"

    def run(plan, *, mask=(True,) * 3, sizes=(2, 2, 2), soc="910B", unlisted_on=""):
        record = registry.find_operator(name)
        registry.add_user_operator(
            record._replace(plan=lambda chip, *values: plan(*values[-3:]), unlisted_on=unlisted_on)
        )
        device = Device(backend="emulator", soc=soc)
        x = device.empty(2, "float32")
        outputs = [None if size is None else device.empty(size, "float32") for size in sizes]
        device.call(name, x, x, [2], x, x, x, x, list(mask), *outputs)
        device.synchronize()

    yield run
    registry.remove_user_operator(name)


def writing(*outputs):
    return Launch(lambda *arrays: None, [], outputs, fills_outputs=True)


def warns(words):
    return pytest.warns(ChipMayDifferWarning, match=words) if words else contextlib.nullcontext()


@pytest.mark.parametrize(
    ("plan", "options", "words"),
    [
        (writing, {}, None),
        (lambda a, b, c: writing(c, a, b), {}, None),
        (lambda a, b, c: writing(a, b), {}, "leaves gradBiasOut unwritten"),
        (lambda a, b, c: NOTHING, {"sizes": (0, 2, 2)}, "leaves gradWeightOut and gradBiasOut un"),
        (lambda a, b, c: NOTHING, {"sizes": (0, 0, None)}, None),
        (lambda a, b, c: NOTHING, {"mask": (False,) * 3}, None),
        (lambda a, b, c: NOTHING, {"mask": (False, True, False)}, "leaves gradWeightOut unw"),
        (lambda a, b, c: writing(a, None, c), {}, None),
        (lambda a, b, c: writing(a, b), {"sizes": (2, None, 2)}, "leaves gradBiasOut unwritten"),
    ],
)
def test_an_output_that_is_asked_for_and_left_unwritten_warns(call, plan, options, words):
    with warns(words):
        call(plan, **options)


@pytest.mark.parametrize("soc", ["910B", "950"])
@pytest.mark.parametrize("unlisted_on", ["910B", "950", ""])
def test_a_chip_that_the_page_leaves_out_warns(call, soc, unlisted_on):
    with warns(soc == unlisted_on and f"does not list the {soc} for aclnnLayerNormBackward"):
        call(writing, soc=soc, unlisted_on=unlisted_on)
