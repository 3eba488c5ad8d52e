"""The XRs that are worth trying for one version of an XRD."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from function.schema import machinery
from function.schema.keywords import DefinitionError, Path, Schema, canonical
from function.schema.validation.admit import admit
from function.schema.validation.fields import as_schema, of_object
from function.schema.validation.model import Finding
from function.schema.xrd import derive_crds, scope_of
from function.tools.files.documents import Document
from function.tools.report.problems import Problem, UnusableError
from function.tools.samples.building import Builder, choices
from function.tools.samples.repairing import repaired
from function.tools.samples.shrinking import shrunk
from function.tools.samples.trees import general, keys_of, parts
from function.values import Json
from function.values.fieldpath import format_path
from function.values.hints import name_some, printable, quote

LONG_LIST = 5
_SHRUNK: list[Path] = [("spec",), ("status",), ("metadata", "labels"), ("metadata", "annotations")]
_MISSES_IN_A_ROW = 15
_HOPELESS_AFTER = 8

Object = dict[str, Json]


@dataclass(frozen=True)
class Sample:
    label: str
    """Such as `the smallest XR`, or `an XR with spec.tier: "large"`."""
    xr: Object
    """As a user would write it: the XRD's defaults are not filled in."""


class NoValidXrError(UnusableError):
    """Nothing that was tried is valid under the XRD."""


class XrMaker:
    """`examples` are XRs or claims, valid or not. They lend their values. Raises UnusableError for a malformed XRD."""

    def __init__(self, xrd: Document, api_version: str, examples: Iterable[Object] = ()) -> None:
        try:
            crd, scope = derive_crds(xrd.value)[0]["spec"], scope_of(xrd.value)
        except DefinitionError as error:
            raise xrd.at(*error.path).error(str(error)) from None
        versions = {each["name"]: each["schema"]["openAPIV3Schema"] for each in crd["versions"]}
        if (version := api_version.rpartition("/")[2]) not in versions:
            raise xrd.at("spec", "versions").error(
                f"the XRD has no version {quote(version)}. It has {name_some(versions)}."
            )
        self._xrd = xrd
        self._schema = of_object(versions[version])
        self._head = {"apiVersion": f"{crd['group']}/{version}", "kind": crd["names"]["kind"]}
        self._metadata = {"name": "example"} | ({"namespace": "default"} if scope == machinery.NAMESPACED else {})
        self._own = _users_part(self._schema, scope)
        self._seen: defaultdict[Path, list[Json]] = defaultdict(list)
        for example in examples:
            for path, value in parts(example):
                self._seen[general(path)].append(value)

    def is_valid(self, xr: Object) -> bool:
        """Whether an API server would store all of it."""
        return not admit(xr, self._schema)[1]

    def make(self, count: int, seed: int = 0) -> list[Sample]:
        """At most `count` valid XRs that all differ, the most telling first. Raises NoValidXrError."""
        search = _Search(self._attempt, self._own, Builder(Random(seed), self._seen))
        samples = list(islice(search.samples(), count))
        if count and not samples:
            fault = search.faults[0]
            reason = f"{format_path(fault.path) or 'it'} {fault.message}"
            message = f"could not make a valid {printable(self._head['kind'])}: {reason}. Give an example XR."
            raise NoValidXrError(Problem(self._xrd.at("spec", "versions").location, message))
        return deepcopy(samples)

    def shrink(self, xr: Object, holds: Callable[[Object], bool], most_calls: int = 200) -> Object:
        """The XR without the fields and items that `holds` does not need. `holds` sees only valid XRs, each once."""
        answers: dict[str, bool] = {}

        def is_wanted(smaller: Object) -> bool:
            if (key := canonical(smaller)) not in answers:
                if len(answers) >= most_calls or not self.is_valid(smaller):
                    return False
                answers[key] = holds(deepcopy(smaller))
            return answers[key]

        smallest: Object = deepcopy(shrunk(xr, _SHRUNK, is_wanted))
        return smallest

    def _attempt(self, builder: Builder, choice: tuple[Path, Json] | None) -> tuple[Object, list[Finding]]:
        xr = self._head | {
            "metadata": self._metadata,
            "spec": builder.build(self._own["properties"]["spec"], ("spec",)),
        }
        if choice:
            xr = builder.placed(xr, self._own, (), *choice)
        xr, findings = repaired(xr, self._own, builder, choice[0] if choice else None)
        return xr, findings or admit(xr, self._schema)[1]


class _Search:
    def __init__(
        self,
        attempt: Callable[[Builder, tuple[Path, Json] | None], tuple[Object, list[Finding]]],
        schema: Schema,
        builder: Builder,
    ) -> None:
        self._attempt, self._smallest = attempt, builder
        self._fullest = replace(builder, fullness=1, lengths=(2,))
        self._choices = list(_choices_in(schema["properties"]["spec"], ("spec",)))
        self._made: set[str] = set()
        self._shown: set[tuple[Path, str]] = set()
        self.faults: list[Finding] = []
        """Those of the first XR that could not be made valid."""

    def samples(self) -> Iterator[Sample]:
        yield from self._new("the smallest XR", self._smallest)
        yield from self._new("the fullest XR", self._fullest)
        yield from self._new("an XR with empty lists", replace(self._fullest, lengths=(0,)))
        yield from self._new("an XR with long lists", replace(self._fullest, lengths=(LONG_LIST,)))
        if not self._made and not (yield from self._any()):
            return
        # All together first, so that a small count still sees most values.
        for turn in range(1, max((len(values) for _, values in self._choices), default=0)):
            if not all(self._is_shown(path, value) for path, values in self._choices for value in values[turn:][:1]):
                yield from self._new("an XR with other choices", replace(self._fullest, turn=turn))
        singles = [(path, value) for path, values in self._choices for value in values]
        for path, value in sorted(singles, key=lambda single: self._is_shown(*single)):
            label = f"an XR with {format_path(path)}: {quote(value)}"
            yield from self._new(label, replace(self._fullest, lengths=(1,)), (path, value))
            if not self._is_shown(path, value):
                yield from self._new(label, self._smallest, (path, value))
        while (yield from self._any()):
            pass

    def _any(self) -> Generator[Sample, None, bool]:
        """One more random XR, if one can be found."""
        for _ in range(_MISSES_IN_A_ROW if self._made else _HOPELESS_AFTER):
            fullness = self._smallest.chance.choice((0.2, 0.5, 0.8))
            for sample in self._new("a random XR", replace(self._smallest.drawing(), fullness=fullness)):
                yield sample
                return True
        return False

    def _new(self, label: str, builder: Builder, choice: tuple[Path, Json] | None = None) -> Iterator[Sample]:
        xr, findings = self._attempt(builder, choice)
        self.faults = self.faults or findings
        if not findings and (text := canonical(xr)) not in self._made:
            self._made.add(text)
            self._shown.update((general(path), repr(value)) for path, value in parts(xr) if not keys_of(value))
            yield Sample(label, xr)

    def _is_shown(self, path: Path, value: Json) -> bool:
        return (path, repr(value)) in self._shown


def _users_part(schema: Schema, scope: str) -> Schema:
    """The XR's schema without what Crossplane and the API server write."""
    fields = schema["properties"]
    added = machinery.composite_spec(scope, "")
    own = {name: each for name, each in fields["spec"]["properties"].items() if name not in added}
    # Unless the XRD asks for one, as some do for the connection Secret.
    own |= {name: fields["spec"]["properties"][name] for name in fields["spec"].get("required", ()) if name in added}
    names = {name: fields["metadata"]["properties"][name] for name in ("name", "namespace", "labels", "annotations")}
    metadata = {"type": "object", "required": ["name"], "properties": names}
    head = {name: fields[name] for name in ("apiVersion", "kind")}
    return schema | {"properties": head | {"metadata": metadata, "spec": fields["spec"] | {"properties": own}}}


def _choices_in(schema: Schema, path: Path) -> Iterator[tuple[Path, list[Json]]]:
    if values := choices(schema):
        yield path, values
        return
    inner: list[tuple[str | int, Json]] = [(0, schema.get("items")), ("key-1", schema.get("additionalProperties"))]
    for key, each in (*as_schema(schema.get("properties")).items(), *inner):
        if as_schema(each):
            yield from _choices_in(each, (*path, key))
