"""How a message names a setting: as a flag on the command line, or as a field of a test file."""

from typing import NamedTuple


class Advice(NamedTuple):
    give_xrd: str
    functions: str
    skip_step: str
    """`{}` stands for the step's name."""


FLAGS = Advice(give_xrd="pass its XRD with --xrd", functions="FUNCTIONS", skip_step="--skip-step {}")
