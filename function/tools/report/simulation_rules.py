"""The rules of `patchwork simulate`. `check` knows them too, since both read the comments that silence a rule."""

from function.tools.report.findings import Rule

FAILS = Rule("fails-for-valid-xr", "error", "A fatal result that the author did not ask for.")
NEVER_SETTLES = Rule(
    "never-settles", "error", "A wait that does not end, or a resource that changes on every reconcile."
)
INVALID_OUTPUT = Rule(
    "invalid-output", "error", "A resource that its schema refuses or prunes, or that has <no value>."
)
DELETES = Rule("deletes-on-mishap", "error", "A live resource that a mishap makes Crossplane delete.")
CHANGES = Rule("changes-on-mishap", "warning", "A live field that a mishap removes or changes.")

SIMULATION_RULES = {each.name: each for each in (FAILS, NEVER_SETTLES, INVALID_OUTPUT, DELETES, CHANGES)}
