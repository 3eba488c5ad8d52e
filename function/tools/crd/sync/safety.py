"""Whether a target's CRD may be replaced by the source's."""

from dataclasses import dataclass

from function.schema.keywords import DefinitionError
from function.schema.upgrade.compare import compare
from function.schema.upgrade.rules import Change
from function.tools.cluster.client import Cluster, ClusterError, Object
from function.tools.cluster.objects import check_objects
from function.tools.crd.sync.source import Original, digest, has_webhook, schemas_differ
from function.tools.files.definitions import Entry
from function.tools.files.documents import Document, Source
from function.tools.report.problems import Problem

CRD_TYPE = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
_NEVER_FORCED = "stored-version-removed"

Finding = tuple[bool, str]
"""Whether it is breaking, and its message."""


@dataclass(frozen=True)
class Decision:
    """`refusal` is empty when the write may go ahead."""

    refusal: str = ""
    forced: bool = False
    problems: tuple[Problem, ...] = ()


def decide(original: Original, live: Object, cluster: Cluster, force: bool) -> Decision:
    target = cluster.context
    if digest(live["spec"]) == original.hash:
        return Decision()
    wanted: Object = {**CRD_TYPE, "metadata": {"name": original.name}, "spec": original.spec}
    try:
        # The items of a list come without their type.
        changes = compare(CRD_TYPE | live, wanted)
    except DefinitionError as error:
        return Decision("it cannot be checked", problems=(Problem(None, f"{original.name} on {target}: {error}"),))
    findings = list(map(_finding, changes))
    if _needs_its_webhook(live):
        findings.append((True, "the target's own conversion webhook would go, and its versions' schemas differ."))
    if findings and not any(breaks for breaks, _ in findings):
        # Only the objects can tell whether a warning, such as a moved storage version, costs data.
        findings += _harm_to_objects(cluster, CRD_TYPE | live, wanted)
    breaking = any(breaks for breaks, _ in findings)
    refusal = ""
    if any(change.rule == _NEVER_FORCED for change in changes):
        refusal = "a stored version would be lost, which is never forced"
    elif breaking and not force:
        refusal = "a breaking change; --force applies it"
    problems = tuple(
        Problem(None, f"{original.name} on {target}: {text}", "error" if breaks and refusal else "warning")
        for breaks, text in findings
    )
    return Decision(refusal, breaking, problems)


def _needs_its_webhook(live: Object) -> bool:
    stored = live.get("status", {}).get("storedVersions") or ()
    in_use = [version for version in live["spec"]["versions"] if version["served"] or version["name"] in stored]
    return has_webhook(live) and schemas_differ(in_use)


def _harm_to_objects(cluster: Cluster, live: Object, wanted: Object) -> list[Finding]:
    old, new = (Entry.of(Document(crd, Source(cluster.context, ""), ())) for crd in (live, wanted))
    try:
        return list(map(_finding, check_objects(cluster, old, new)))
    except ClusterError as error:
        if error.is_about_the_cluster:
            raise
        return [(True, f"its objects cannot be checked, since {error.problems[0].message}")]


def _finding(change: Change) -> Finding:
    place = " ".join(filter(None, (change.version, change.path)))
    return change.severity == "breaking", f"{place}{': ' if place else ''}{change.message} [{change.rule}]"
