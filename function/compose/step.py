"""The `Resources` step: Patchwork's own input, and function-patch-and-transform's."""

from function.compose.compiler.compile import compile_input
from function.compose.runtime.run import run_plan
from function.step.kind import StepKind

KIND = StepKind(compile_input, run_plan)
