"""`patchwork crd check`: pairs the definitions of two sides, and compares each pair."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from function.schema.upgrade.compare import compare_definitions
from function.schema.upgrade.rules import SUMMARIES, Change, Site
from function.schema.xrd import CRD_KIND, XRD_KIND
from function.tools.cluster.connecting import connect
from function.tools.crd.check.sides import Side, read_cluster, read_files
from function.tools.files.definitions import Entry
from function.tools.files.documents import Document, Reader
from function.tools.report.findings import Finding, Rule
from function.tools.report.problems import Problem, UnusableError
from function.values.hints import counted, did_you_mean, quote

if TYPE_CHECKING:
    from function.tools.cluster.client import Cluster

_JSON_FIELDS = ("rule", "severity", "definition", "version", "path", "message")


@dataclass(frozen=True)
class Outcome:
    changes: list[tuple[Change, Document]]
    """Each with the document that its place is in."""
    compared: int
    added: int
    ignored: int

    def findings(self) -> list[Finding]:
        return [
            Finding(Rule(each.rule, each.severity, SUMMARIES[each.rule]), document.at(*each.place).location, str(each))
            for each, document in self.changes
        ]

    def to_json(self) -> str:
        rows = [{key: getattr(change, key) for key in _JSON_FIELDS} for change, _ in self.changes]
        return json.dumps(rows, indent=2) + "\n"

    def summary(self) -> str:
        counts = [counted(self._breaking, "breaking change"), counted(len(self.changes) - self._breaking, "warning")]
        counts += [f"{self.ignored} ignored"] if self.ignored else []
        added = f" and found {self.added} new" if self.added else ""
        return f"compared {counted(self.compared, 'definition')}{added}: {', '.join(counts)}"

    def status(self, *, strict: bool) -> int:
        return int(bool(self.changes if strict else self._breaking))

    @property
    def _breaking(self) -> int:
        return sum(change.severity == "breaking" for change, _ in self.changes)


def check_upgrade(old_spec: str, new_spec: str, ignore: Collection[str] = (), kubeconfig: str | None = None) -> Outcome:
    """Raises UnusableError."""
    for rule in ignore:
        if rule not in SUMMARIES:
            hint = did_you_mean(rule, SUMMARIES) or " Each finding ends with its rule's name."
            raise UnusableError(Problem(None, f"--ignore: there is no rule {quote(rule)}.{hint}"))
    old, new, cluster = _read_sides(old_spec, new_spec, kubeconfig)
    found: list[tuple[Change, Document]] = []
    compared = added = 0
    for before, after in _pairs(old, new):
        if before and after:
            compared += 1
            found += [(change, after.document) for change in _compare(before, after, cluster)]
        elif before:
            found.append((_removed(before), before.document))
        elif after:
            added += 1
            # Some rules apply to a definition with no earlier version.
            found += [(change, after.document) for change in compare_definitions(after.definition, after.definition)]
    kept = [each for each in found if each[0].rule not in ignore]
    return Outcome(kept, compared, added, len(found) - len(kept))


def _read_sides(old_spec: str, new_spec: str, kubeconfig: str | None) -> tuple[Side, Side, "Cluster | None"]:
    """With the cluster, if the old side is one."""
    reader = Reader()
    old_cluster, new_cluster = connect(old_spec, kubeconfig), connect(new_spec, kubeconfig)
    if old_cluster:
        new = read_cluster(new_cluster, None) if new_cluster else read_files(new_spec, reader)
        return read_cluster(old_cluster, None if new_cluster else new), new, old_cluster
    old = read_files(old_spec, reader)
    return old, read_cluster(new_cluster, old) if new_cluster else read_files(new_spec, reader), None


def _pairs(old: Side, new: Side) -> Iterator[tuple[Entry | None, Entry | None]]:
    unpaired = {key: entry for key, entry in new.items() if key not in old}
    for (kind, name), before in old.items():
        other = (CRD_KIND if kind == XRD_KIND else XRD_KIND, name)
        if after := new.get((kind, name)) or unpaired.pop(other, None):
            yield before, after
        elif not (kind == CRD_KIND and other in new):
            yield before, None
            # The name contains the plural and the group, so a change of either looks like a new definition.
            renamed = [key for key, each in unpaired.items() if _is_renamed(before, each, len(old) == len(new) == 1)]
            if renamed:
                yield before, unpaired.pop(renamed[0])
    for after in unpaired.values():
        yield None, after


def _is_renamed(old: Entry, new: Entry, alone: bool) -> bool:
    same_group = old.definition.group == new.definition.group
    return old.definition.names["kind"] == new.definition.names["kind"] and (same_group or alone)


def _compare(old: Entry, new: Entry, cluster: "Cluster | None") -> list[Change]:
    changes = compare_definitions(old.definition, new.definition)
    if cluster:
        # It brings the expression engine, which is slow to import.
        from function.tools.cluster.objects import check_objects

        changes += check_objects(cluster, old, new)
    return changes


def _removed(old: Entry) -> Change:
    site = Site(old.definition.name, place=("metadata", "name"))
    message = (
        f"the new side lacks this {old.document.kind}. Deleting it deletes all its objects: keep it, or move them."
    )
    return site.change("definition-removed", message)
