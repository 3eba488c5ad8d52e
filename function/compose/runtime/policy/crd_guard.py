"""The CRD guard: compares a composed CRD or XRD with the live one, by the rules of `patchwork crd check`.

It only fails or warns. Dropping the resource would delete the definition, and every object of its kind.
"""

from function.compose.runtime.state import Composed, Run
from function.kube.wrapping import MANIFEST, WRAPPED_KIND
from function.schema.keywords import DefinitionError
from function.schema.upgrade.definition import is_definition
from function.schema.upgrade.rules import Change
from function.schema.xrd import CRD_KIND, XRD_KIND
from function.step.notices import Code, FatalError
from function.values import Json
from function.values.document import ABSENT, Readable
from function.values.errors import ShapeError
from function.values.fieldpath import ROOT, FieldPath
from function.values.go.json import whole_as_int
from function.values.hints import printable, quote
from function.values.work import spend, spent

_OBJECT = "Object"
GUARDED_KINDS = (CRD_KIND, XRD_KIND, _OBJECT)

_LIVE_MANIFEST = FieldPath.of("status", "atProvider", "manifest")
_POLICIES = FieldPath.of("spec", "managementPolicies")
_OLD_POLICY = FieldPath.of("spec", "managementPolicy")
_MOST_CHANGES = 5
_LONGEST_CHANGE = 400
# Reading a schema's keywords takes several times as long as copying it, and an XRD's versions each gain a schema.
_READING_WEIGHT = 3
_VERSION_WORK = 1000


def guard_definition(run: Run, composed: Composed) -> None:
    observed, desired = composed.observed, composed.desired
    if observed is None or run.plan.crd_guard == "Ignore":
        return
    root = ROOT
    if desired.data["kind"] == _OBJECT:
        if desired.text(WRAPPED_KIND) not in (CRD_KIND, XRD_KIND) or not _applies_spec(desired):
            return
        root = MANIFEST
    # An Object's status has what the cluster holds, stored versions too. Its spec has only what was last asked for.
    live_root = next((each for each in (ROOT, _LIVE_MANIFEST, MANIFEST) if _is_definition(observed, each)), None)
    if live_root is None or not _is_definition(desired, root) or not _get(observed, live_root.child("spec")):
        return
    name = observed.text(live_root.child("metadata").child("name")) or composed.name
    # It loads the evaluator of expressions, which most inputs never need.
    from function.schema.upgrade.compare import compare

    try:
        changes = compare(_read(observed, live_root, name), _read(desired, root, name))
    except DefinitionError as error:
        _refuse(run, composed, f"cannot be compared with the live definition: {_cut(printable(str(error)))}")
        return
    if breaking := [change for change in changes if change.severity == "breaking"]:
        _refuse(run, composed, f"makes a breaking change to the live definition: {_listed(breaking)}")
    elif changes:
        run.warn(
            Code.CRD_CHANGE,
            composed.place,
            f"resource {quote(composed.name)} changes the live definition: {_listed(changes)}",
            composed.name,
        )


def _applies_spec(wrapper: Readable) -> bool:
    """False for an Object that only watches a definition, or only labels it."""
    policies = _get(wrapper, _POLICIES)
    if isinstance(policies, list) and policies and "*" not in policies and "Update" not in policies:
        return False
    is_watching = wrapper.text(_OLD_POLICY) in ("Observe", "ObserveDelete")
    return not is_watching and _get(wrapper, MANIFEST.child("spec")) is not None


def _is_definition(document: Readable, root: FieldPath) -> bool:
    return is_definition(document.text(root.child("apiVersion")), document.text(root.child("kind")))


def _read(document: Readable, root: FieldPath, name: str) -> dict[str, Json]:
    """Only the parts that are compared, so that `managedFields` stay unparsed."""
    written = _get(document, root.child("spec"))
    before = spent()
    spec = whole_as_int(written)
    versions = spec.get("versions") if isinstance(spec, dict) else None
    spend(_READING_WEIGHT * (spent() - before) + _VERSION_WORK * (len(versions) if isinstance(versions, list) else 0))
    return {
        **{key: document.text(root.child(key)) for key in ("apiVersion", "kind")},
        "metadata": {"name": name},
        "spec": spec,
        "status": {"storedVersions": _get(document, root.child("status").child("storedVersions"))},
    }


def _get(document: Readable, path: FieldPath) -> Json:
    try:
        value = document.get(path)
    except ShapeError:
        return None
    return None if value is ABSENT else value


def _refuse(run: Run, composed: Composed, reason: str) -> None:
    message = f"resource {quote(composed.name)} {reason.removesuffix('.')}."
    if run.plan.crd_guard == "Fail":
        raise FatalError(
            composed.place,
            f'{message} To apply it anyway, set "guards.crdUpgrade: Warn".',
            Code.CRD_CHANGE,
            composed.name,
        )
    run.warn(
        Code.CRD_CHANGE,
        composed.place,
        f'{message} It is applied. To refuse such a change, set "guards.crdUpgrade: Fail".',
        composed.name,
    )


def _listed(changes: list[Change]) -> str:
    rest = len(changes) - _MOST_CHANGES
    shown = " ".join(f"[{change.rule}] {_cut(str(change))}" for change in changes[:_MOST_CHANGES])
    return shown + (f" And {rest:,} more, which `patchwork crd check` lists." if rest > 0 else "")


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_CHANGE else f"{text[:_LONGEST_CHANGE]}..."
