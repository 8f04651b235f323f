import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"

# These take the `npu` fixture or the default device, but cannot run on a card.
EMULATOR_ONLY = {
    # They expect the emulator's words,
    "test_a_misshapen_gradient_is_never_accepted",
    "test_a_refusal_names_its_cause",
    "test_addbmm_refusals_name_the_callers_shapes",
    "test_bad_addbmm_arguments_leave_the_input_alone",
    "test_bad_arguments",
    "test_message",
    "test_padding_refusals",
    # or its warning that a chip may differ,
    "test_a_fraction_is_not_truncated_to_search_integers",
    "test_an_empty_index_copies_and_warns",
    "test_grad_bias_of_an_empty_call_is_the_sum_and_warns",
    "test_outcome",
    "test_the_950s_median_of_a_nan_is_nan_with_a_warning",
    # or they may fault, which would leave a chip in error for every later test.
    "test_a_bad_index_is_a_device_fault_and_nothing_is_written",
    "test_a_damaged_call_is_refused_or_runs",
    "test_data_that_does_not_fit_is_a_device_fault",
}


def pytest_itemcollected(item):
    if item.originalname in EMULATOR_ONLY or "emulator" in item.fixturenames:
        item.add_marker(pytest.mark.npu_emulator)


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout, which is not ours to distribute."""
    if not (SHARED / "cases").is_dir():
        pytest.skip("the reference material in ../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def cc():
    compiler = shutil.which("cc")
    if compiler is None:
        pytest.skip("no C compiler")
    return compiler
