"""The rules of `patchwork check`. Users name them in comments and CI settings, so a name never changes."""

from function.tools.report.findings import Rule

RULES: dict[str, Rule] = {}


def _rule(name: str, severity: str, summary: str) -> Rule:
    RULES[name] = Rule(name, severity, summary)
    return RULES[name]


INVALID_INPUT = _rule("invalid-input", "error", "Crossplane or the function refuses it as it is written.")
LATENT_ERROR = _rule("latent-error", "error", "A mistake that the function tolerates until it is reached.")
UNSUPPORTED = _rule("unsupported", "error", "A template function or a health check that Patchwork does not run.")
WRONG_ARGUMENTS = _rule("wrong-arguments", "error", "A call in a Go template with too many or too few arguments.")
UNNAMED_RESOURCE = _rule("unnamed-resource", "error", "A document of a Go template that has no resource name.")
UNKNOWN_VERSION = _rule("unknown-version", "error", "An apiVersion that the kind's CRD or XRD lacks.")
UNKNOWN_PATH = _rule("unknown-path", "error", "A path that is read or written, and that the schema lacks.")
INVALID_BASE = _rule("invalid-base", "error", "A field or value in a base, template or default that its CRD refuses.")
MISSING_FIELD = _rule("missing-field", "error", "A field that the CRD requires, and that nothing sets.")
TYPE_MISMATCH = _rule("type-mismatch", "error", "A value that does not fit what takes it.")
FORMAT_MISMATCH = _rule("format-mismatch", "error", "A format whose verbs do not fit its values.")
UNMAPPED_VALUE = _rule("unmapped-value", "error", "A value that the schema allows, and that a `map` lacks.")
DROPPED_WRITE = _rule("dropped-write", "error", "A write to a status field that the XRD lacks.")
WRITE_OUTSIDE_STATUS = _rule("write-outside-status", "error", "A write to the XR outside `status`.")
REFERENCE_CYCLE = _rule("reference-cycle", "error", "Resources that wait for each other, so that none is created.")
UNKNOWN_FIELD = _rule("unknown-field", "error", "A field that a Composition does not have.")
WRONG_SCOPE = _rule("wrong-scope", "error", "A cluster-scoped resource of a namespaced XR.")
WRONG_FUNCTION = _rule("wrong-function", "error", "An input that the step's Function refuses or ignores.")
UNKNOWN_FUNCTION = _rule("unknown-function", "warning", "A functionRef that names none of the Function manifests.")
IGNORED_FIELD = _rule("ignored-field", "warning", "A field of legacy Compositions, in a pipeline Composition.")
REPLACED_MAP = _rule("replaced-map", "warning", "A patch that copies a whole map over keys that were set before.")
OPTIONAL_FIELD = _rule("optional-field", "warning", "An expression that fails for an XR that omits an optional field.")
INTEGER_DIVISION = _rule("integer-division", "warning", "A division that drops its remainder if a number is whole.")
TRAILING_NEWLINE = _rule("trailing-newline", "warning", "A number or boolean that a YAML block turns into text.")
NEVER_READY = _rule("never-ready", "warning", "A kind with no Ready condition, and no readiness check.")
UNUSED_PATCH_SET = _rule("unused-patch-set", "warning", "A patch set that no resource names.")
OVERWRITTEN_PATCH = _rule("overwritten-patch", "warning", "A patch that a later one always overwrites.")
LEGACY_DIFFERENCE = _rule("legacy-difference", "warning", "Part of a legacy Composition that a pipeline cannot keep.")
HEADER_DIFFERENCE = _rule("header-difference", "note", "A place where Patchwork's header would act differently.")
