"""The variables that expressions read."""

from abc import abstractmethod
from collections.abc import Collection
from functools import partial
from itertools import takewhile
from typing import Any

from function.compose.runtime.expressions.awaited import XR_ORIGIN, is_unwritten, wait_in_result
from function.compose.runtime.expressions.evaluate import REPEATED, Scope, failure
from function.compose.runtime.expressions.live import as_texts
from function.compose.runtime.expressions.tracked import AWAITED, FINAL, Origin, Path, WaitError, track
from function.compose.runtime.resources.instances import InstanceLister
from function.compose.runtime.sources.required import Requirements
from function.compose.runtime.state import Run
from function.compose.runtime.waiting.deletion import keeps_all
from function.expressions.model import WAIT_IN_RESULT, EvaluationError, LazyMap, MissingError, PendingError
from function.expressions.result import to_json
from function.values import Json
from function.values.document import ABSENT, Document
from function.values.fieldpath import WILDCARD, Segment, format_path
from function.values.proto.wire import WireMap
from function.values.work import spend


def open_scope(run: Run, lister: InstanceLister, requirements: Requirements) -> None:
    """Fill in `run.scope`. Nothing is read until an expression asks for it."""
    run.scope[WAIT_IN_RESULT] = partial(wait_in_result, run)
    run.scope[REPEATED] = {}
    run.scope.update(
        xr=track(run.xr.as_map(), ("xr",), XR_ORIGIN),
        environment=_Environment(run),
        context=track(WireMap(run.request.context), ("context",)),
        variables=_Variables(run),
        resources=_Resources(run, lister, "resources"),
        connections=_Resources(run, lister, "connections"),
        required=_Required(run, requirements),
        observed=_State("observed", run.request.observed),
        desired=_State("desired", run.request.desired),
    )


class _Names(LazyMap):
    """A map with known keys, whose values are found when they are first read."""

    def __init__(self, path: tuple[str, ...], names: Collection[str]) -> None:
        self._path = path
        self._names = names
        self.known: dict[str, Json] = {}

    @abstractmethod
    def _find(self, name: str) -> Json: ...

    def _absent(self, name: str) -> MissingError:
        """The error for a known name with no value."""
        return MissingError(f"{format_path((*self._path, name))} is absent.")

    def get(self, key: str) -> Json:
        if key not in self.known:
            self.known[key] = self._find(key) if key in self._names else ABSENT
        return self.known[key]

    def keys(self) -> list[str]:
        return sorted(self._names)

    def plain(self) -> dict[str, Json]:
        values = {name: self.get(name) for name in self.keys()}
        for name, value in values.items():
            if value is ABSENT:
                raise self._absent(name)
        whole: dict[str, Json] = to_json(values)
        return whole

    def missing(self, *path: Segment, computed: bool = False) -> MissingError:
        if path[0] in self._names and self.get(str(path[0])) is ABSENT:
            return self._absent(str(path[0]))
        return FINAL.missing(self._path, *path, computed=computed)


class _Variables(_Names):
    def __init__(self, run: Run) -> None:
        super().__init__(("variables",), run.plan.variables)
        self._run = run
        self._errors: dict[str, EvaluationError] = {}

    def _find(self, name: str) -> Json:
        expression = self._run.plan.variables[name]
        if name not in self._errors:
            try:
                return expression.program.evaluate_lazily(self._scope_of(name))
            except PendingError as error:
                self._errors[name] = error
            except EvaluationError as error:
                kind = MissingError if isinstance(error, MissingError) else EvaluationError
                self._errors[name] = kind(str(failure(expression, "", str(error))))
        raise self._errors[name].with_traceback(None)

    def _scope_of(self, name: str) -> Scope:
        """A computed name must not reach a variable below: what that reads is not counted as read by this one."""
        variables = self._run.plan.variables
        if all(each.path or each.variable != "variables" for each in variables[name].program.references):
            return self._run.scope
        spend(len(variables))
        return {**self._run.scope, "variables": _Above(self, set(takewhile(name.__ne__, variables)))}


class _Above(_Names):
    def __init__(self, variables: _Variables, names: Collection[str]) -> None:
        super().__init__(("variables",), names)
        self._variables = variables

    def _find(self, name: str) -> Json:
        return self._variables.get(name)


class _Resources(_Names):
    """`resources` or `connections`."""

    def __init__(self, run: Run, lister: InstanceLister, variable: str) -> None:
        super().__init__((variable,), run.plan.by_name)
        self._run = run
        self._lister = lister

    def _find(self, name: str) -> Json:
        template = self._run.plan.by_name[name]
        if template.for_each:
            names = {each.key: each.name for each in self._lister.desired(template)}
            if keeps_all(self._run, template, self._lister.of(template)):
                raise self._absent(name)
            return _Family(self._run, (*self._path, name), names)
        if template.resource_name is None:
            return _live(self._run, name, (*self._path, name))
        for instance in self._lister.desired(template):
            return _live(self._run, instance.name, (*self._path, name))
        return ABSENT

    def _absent(self, name: str) -> MissingError:
        return AWAITED.missing(self._path, name)


class _Family(_Names):
    """The resources of a `forEach` template, by key."""

    def __init__(self, run: Run, path: tuple[str, ...], names: dict[str, str]) -> None:
        super().__init__(path, names)
        self._run = run
        self._resource_names = names

    def _find(self, name: str) -> Json:
        return _live(self._run, self._resource_names[name], (*self._path, name))

    def _absent(self, name: str) -> MissingError:
        return AWAITED.missing(self._path, name)

    def missing(self, *path: Segment, computed: bool = False) -> MissingError:
        if path[0] in self._names:
            return super().missing(*path, computed=computed)
        # The item may come later, and a fatal result would stop whatever brings it.
        return AWAITED.missing(self._path, *path, computed=computed)

    def keys(self) -> list[str]:
        keys = super().keys()
        for key in keys:
            if self._resource_names[key] not in self._run.live:
                raise self._absent(key)
        return keys


def _live(run: Run, name: str, path: tuple[str, ...]) -> Json:
    if (observed := run.observed(name)) is None:
        return ABSENT
    origin = Origin(AWAITED.awaits, name)
    if path[0] == "resources":
        return track(observed.as_map(), path, origin)
    details = run.live[name].connection_details
    return track(as_texts(details), path, origin) if details else ABSENT


class _Required(_Names):
    def __init__(self, run: Run, requirements: Requirements) -> None:
        super().__init__(("required",), run.plan.required)
        self._run = run
        self._requirements = requirements

    def _find(self, name: str) -> Json:
        objects = self._requirements.ready(name)
        if objects is None:
            return ABSENT
        found = [WireMap(each.wire) for each in objects]
        if self._run.plan.required[name].selects_many:
            return track(found, (*self._path, name), AWAITED)
        return track(found[0], (*self._path, name), AWAITED) if found else ABSENT

    def _absent(self, name: str) -> MissingError:
        return WaitError(format_path((*self._path, name)), suspicion=self._requirements.why_absent(name))


class _State(_Names):
    """`observed` or `desired`, shaped as the request has it. They never wait."""

    def __init__(self, name: str, state: Any) -> None:
        super().__init__((name,), ("composite", "resources"))
        self._state = state

    def _find(self, name: str) -> Json:
        if name == "composite":
            return track(_entry(self._state.composite), (*self._path, name))
        return track({key: _entry(each) for key, each in self._state.resources.items()}, (*self._path, name))


def _entry(entry: Any) -> dict[str, Json]:
    details = {key: bytes(value) for key, value in entry.connection_details.items()}
    return {"resource": WireMap(entry.resource), "connection_details": details, "ready": entry.ready}


class _Environment(LazyMap):
    """The environment as it is when it is read."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._origin = Origin(lambda path: is_unwritten(run, path[1:]))
        self._tracked: tuple[object, LazyMap] | None = None

    def _now(self) -> LazyMap:
        environment = self._run.environment
        if self._tracked is None or self._tracked[0] is not environment or self._run.plan.writes_environment:
            entries = environment.whole() if isinstance(environment, Document) else WireMap(environment.wire)
            self._tracked = environment, track(entries, ("environment",), self._origin)
        now = self._tracked[1]
        if unwritten := self._run.pending_environment:
            return _Unfinished(now, [(path.segments, error) for path, error in unwritten])
        return now

    def get(self, key: str) -> Json:
        return self._now().get(key)

    def keys(self) -> list[str]:
        return self._now().keys()

    def plain(self) -> dict[str, Json]:
        return self._now().plain()

    def missing(self, *path: Segment, computed: bool = False) -> MissingError:
        return self._now().missing(*path, computed=computed)


class _Unfinished(LazyMap):
    """A map of the environment, below which waiting patches have yet to write. To read those places is to wait."""

    def __init__(self, written: LazyMap, unwritten: list[tuple[Path, PendingError]]) -> None:
        self._written = written
        self._unwritten = unwritten

    def _below(self, key: Segment) -> list[tuple[Path, PendingError]]:
        spend(len(self._unwritten))
        return [(path[1:], error) for path, error in self._unwritten if not path or path[0] in (key, WILDCARD)]

    def get(self, key: str) -> Json:
        value, below = self._written.get(key), self._below(key)
        if value is ABSENT or not below:
            return value
        for rest, error in below:
            if not rest or not isinstance(value, LazyMap):
                raise error.with_traceback(None)
        return _Unfinished(value, below)

    def keys(self) -> list[str]:
        raise self._unwritten[0][1].with_traceback(None)

    def plain(self) -> dict[str, Json]:
        raise self._unwritten[0][1].with_traceback(None)

    def missing(self, *path: Segment, computed: bool = False) -> MissingError:
        below = self._below(path[0])
        return below[0][1].with_traceback(None) if below else self._written.missing(*path, computed=computed)
