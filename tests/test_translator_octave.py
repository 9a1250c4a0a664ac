"""A quick, seeded part of the random programs. `translator_oracle` says how to run more."""

from unittest import mock

from octave import needs_octave
from translator_oracle import compare, differences, in_octave
from translator_programs import FIRST_SHARING_SEED

from nnclone.translator import picks


@needs_octave
def test_random_programs_agree_with_octave():
    seeds = [*range(100), *range(FIRST_SHARING_SEED, FIRST_SHARING_SEED + 50)]
    assert [found for found in compare(seeds) if found[1] != "lenient"] == []


@needs_octave
def test_the_comparison_sees_a_false_proof():
    parts = ("v = [1 2 3];", ["w = v(2:5);"], "function own()\nend")
    [result] = in_octave([parts])
    assert not list(differences(parts, *result))
    with mock.patch.object(picks, "at_most", lambda small, large: True):
        assert [kind for kind, _ in differences(parts, *result)] == ["accepted"]
