"""Brings one target's CRDs level with the source's."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from http import HTTPStatus
from threading import Event

from function.tools.cluster.client import CRDS, Cluster, ClusterError, Object
from function.tools.crd.sync.record import corrections, expected_record, reason_to_write
from function.tools.crd.sync.report import Result, Row
from function.tools.crd.sync.safety import CRD_TYPE, Decision, decide
from function.tools.crd.sync.source import Original, Selection, digest, read_crds
from function.tools.report.problems import Problem, UnusableError

ESTABLISH_SECONDS = 60
# A refusal of names may date from before our write, so it must last this long to count.
_SETTLE_SECONDS = 3
_POLL_SECONDS = 0.2
_ATTEMPTS = 5
# No CRD has this resource version, so an apply that names it can create, and cannot overwrite.
_ONLY_IF_ABSENT = "1"


@dataclass(frozen=True)
class Target:
    cluster: Cluster
    dry_run: bool = False
    force: bool = False

    def sync(self, originals: Sequence[Original], stop: Event) -> list[Row]:
        """A row for each CRD. Raises only when the target cannot be read, and so nothing was written."""
        found, _ = read_crds(self.cluster, Selection(original.name for original in originals))
        rows: dict[str, Row] = {}
        waiting = []
        try:
            for original in originals:
                if stop.is_set():
                    return []
                rows[original.name], live = self._sync_one(original, found.get(original.name))
                if live and not self.dry_run and not _established(live):
                    waiting.append(original.name)
            # Waiting comes last, because a cluster with several API servers takes seconds for each CRD.
            started = time.monotonic()
            while waiting:
                rows[waiting[-1]] = self._await_established(rows[waiting[-1]], started, stop)
                waiting.pop()
        except UnusableError as error:
            # Going on would cost a timeout for each CRD.
            for name in [*waiting, *(original.name for original in originals if original.name not in rows)]:
                rows[name] = self.unusable(name, error)
        return list(rows.values())

    def unusable(self, name: str, error: UnusableError) -> Row:
        return self._row(name, "failed", "the cluster cannot be used", error.problems)

    def _sync_one(self, original: Original, live: Object | None) -> tuple[Row, Object | None]:
        """The row, and the target's CRD if it is now in step."""
        for _ in range(_ATTEMPTS):
            try:
                return self._attempt(original, live)
            except ClusterError as error:
                if error.is_about_the_cluster:
                    raise
                if error.status != HTTPStatus.CONFLICT:
                    return self._failed(original.name, "the write was refused", error.problems[0].message), None
            # It changed after it was checked, so it is checked again.
            live = self.cluster.get(f"{CRDS}/{original.name}")
        return self._failed(original.name, "it keeps changing", "something else keeps writing it."), None

    def _attempt(self, original: Original, live: Object | None) -> tuple[Row, Object | None]:
        name = original.name
        if obstacle := _obstacle(original, live):
            return self._row(name, "skipped", obstacle), None
        reason, decision = "", Decision()
        result: Result = "would create" if self.dry_run else "created"
        if live:
            if not (reason := reason_to_write(original, live)):
                return self._row(name, "unchanged"), live
            decision = decide(original, live, self.cluster, self.force)
            if decision.refusal:
                return self._row(name, "skipped", decision.refusal, decision.problems), None
            result = "would update" if self.dry_run else "updated"
        written = self._write(original, live)
        problems = decision.problems
        if digest(written["spec"]) != original.hash:
            message = "the server changed the spec as it stored it. It may be older, or have a mutating webhook."
            problems += (Problem(None, f"{name} on {self.cluster.context}: {message}", "warning"),)
        return self._row(name, result, f"{reason}; forced" if decision.forced else reason, problems), written

    def _write(self, original: Original, live: Object | None) -> Object:
        """Each write of the spec names the resource version that was checked, and fails on any other."""
        path = f"{CRDS}/{original.name}"
        if live and _has_extras(live["spec"], original.spec):
            # An apply leaves what another manager owns, such as a short name or a webhook's address.
            pin = _setting("/metadata/resourceVersion", live["metadata"]["resourceVersion"])
            live = self.cluster.patch(path, [pin, _setting("/spec", original.spec)], dry_run=self.dry_run)
            if self.dry_run:
                return live
        metadata = {
            "name": original.name,
            "resourceVersion": live["metadata"]["resourceVersion"] if live else _ONLY_IF_ABSENT,
            "annotations": expected_record(original, live),
        }
        body = CRD_TYPE | {"metadata": metadata, "spec": original.spec}
        written = self.cluster.apply(path, body, dry_run=self.dry_run)
        if not self.dry_run and (wrong := corrections(written)):
            operations = [_setting(f"/metadata/annotations/{key.replace('/', '~1')}", wrong[key]) for key in wrong]
            self.cluster.patch(path, operations)
        return written

    def _await_established(self, row: Row, started: float, stop: Event) -> Row:
        while True:
            live = self.cluster.get(f"{CRDS}/{row.name}")
            if live is None:
                why = "it was deleted before it was established."
                break
            if _established(live):
                return row
            waited = time.monotonic() - started
            names = _condition(live, "NamesAccepted")
            if names.get("status") == "False" and waited > _SETTLE_SECONDS:
                why = f"its names are not accepted: {names.get('message')}."
                break
            if waited > ESTABLISH_SECONDS or stop.wait(_POLL_SECONDS):
                why = f"it was not established within {ESTABLISH_SECONDS} s."
                break
        failed = self._failed(row.name, "not established", why)
        return replace(failed, problems=row.problems + failed.problems)

    def _failed(self, name: str, detail: str, why: str) -> Row:
        return self._row(name, "failed", detail, (Problem(None, f"{name} on {self.cluster.context}: {why}"),))

    def _row(self, name: str, result: Result, detail: str = "", problems: tuple[Problem, ...] = ()) -> Row:
        return Row(self.cluster.context, name, result, detail, problems)


def _obstacle(original: Original, live: Object | None) -> str:
    if original.deleting:
        return "it is being deleted at the source"
    if live and live["metadata"].get("uid") == original.uid:
        # A write would take the source's own webhook away.
        return "the target is the source under another name"
    return "it is being deleted on the target" if live and "deletionTimestamp" in live["metadata"] else ""


def _has_extras(live: Object, wanted: Object) -> bool:
    """Lists are not searched, since an apply replaces those of a CRD whole."""
    return any(
        key not in wanted or (isinstance(value, dict) and _has_extras(value, wanted[key]))
        for key, value in live.items()
    )


def _setting(pointer: str, value: object) -> Object:
    return {"op": "add", "path": pointer, "value": value}


def _established(crd: Object) -> bool:
    """A CRD stays Established when new names are refused, so the names are compared too."""
    accepted = crd.get("status", {}).get("acceptedNames") == crd["spec"]["names"]
    return accepted and _condition(crd, "Established").get("status") == "True"


def _condition(crd: Object, kind: str) -> Object:
    return next((each for each in crd.get("status", {}).get("conditions") or () if each["type"] == kind), {})
