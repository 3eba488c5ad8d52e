"""The fuzz targets' properties hold for their seeds. This needs no atheris."""

import pytest

from tests.fuzz.targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_the_properties_hold_for_the_seeds(name):
    check, seeds = TARGETS[name]
    assert seeds
    for seed in seeds:
        check(seed)
