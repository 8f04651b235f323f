"""The patterns and the diagnosis of `memtest`. test_eight_cards.py has it on faulty cards."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aclnn_py.tools.memtest.faults import MAX_LISTED, Faults
from aclnn_py.tools.memtest.patterns import PATTERNS, addresses, walking_ones


def test_on_the_emulator(cli):
    done = cli("memtest", "--size", "100000", "--repeat", 2, "--json")
    (card,) = done.json["devices"]
    assert (done.status, done.json["emulated"], card["patterns"]) == (0, True, list(PATTERNS))
    assert (card["tested_bytes"], card["verified_bytes"], card["rounds"]) == (10**5, 10**6, 2)


def test_a_walking_one_visits_every_bit_of_a_word():
    assert sorted(int(walking_ones(70, 3, each)[2]) for each in range(64)) == [
        1 << bit for bit in range(64)
    ]


@given(st.integers(0, 1 << 33), st.integers(0, 7), st.integers(0, 7))
def test_a_wrong_bit_is_never_taken_for_an_alias(word, byte, bit):
    want, faults = addresses(word, 1, 0), Faults()
    got = want.copy()
    got.view(np.uint8)[byte] ^= 1 << bit
    faults.add_aliases(8 * word, 0, want, got, 128 << 30)
    faults.add_bits(8 * word, 0, "addresses", want, got, got)
    (fault,) = faults.listed
    assert (fault.kind, fault.offset, fault.bits) == ("bits", 8 * word + byte, [bit])


@pytest.mark.parametrize(("is_stable", "kind"), [(True, "bits"), (False, "unstable")])
def test_memory_that_is_all_wrong_lists_a_few_faults_and_counts_all(is_stable, kind):
    want, faults = addresses(0, 1000, 0), Faults()
    faults.add_bits(0, 0, "addresses", want, ~want, ~want if is_stable else want)
    assert (faults.wrong_bytes, len(faults.listed)) == (8000, MAX_LISTED)
    assert {(each.kind, len(each.bits)) for each in faults.listed} == {(kind, 8)}
