"""Reads the files of one `patchwork diff`, and compares every XR."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from function.tools.diff.effect import Comparison
from function.tools.diff.fleet import Member, hand_out, members
from function.tools.diff.grouping import grouped
from function.tools.diff.model import Report
from function.tools.diff.side import Side
from function.tools.diff.workers import run_all
from function.tools.files.documents import Document, Reader
from function.tools.files.git import PREFIX, read_git
from function.tools.files.kinds import is_composition
from function.tools.pipeline.cluster import Cluster
from function.tools.pipeline.composition import Composition, load_composition
from function.tools.pipeline.functions import Functions
from function.tools.pipeline.inputs import Inputs, missing_document
from function.tools.pipeline.runner import Pipeline
from function.tools.pipeline.xrd import is_xrd, load_xrd
from function.tools.problems import Location, Problem, UnusableError
from function.tools.redaction import Redactor
from function.values.hints import counted, quote

Track = Callable[[Sequence[Member], str], Iterable[Member]]


def compare(
    old: str, inputs: Inputs, xrs: Sequence[str], *, show_secrets: bool = False, track: Track = lambda items, _: items
) -> Report:
    """`inputs.composition` is NEW."""
    files = _Files(inputs)
    olds, news = files.compositions(old), files.compositions(inputs.composition)
    types = {_type_of(each) for each in olds}
    documents = files.read(*xrs)
    fleet = members(documents, types, files.xrds)
    if not fleet:
        kinds = " or ".join(sorted(f"{kind}.{group}" for group, kind in types))
        advice = "" if files.xrds else " For claims, pass their XRD with --xrd."
        raise UnusableError(Problem(Location(xrs[0]), f"found no {kinds}, which is what OLD composes.{advice}"))
    observed = files.read(inputs.observed)
    warnings = hand_out(observed, fleet)
    files.add_secrets(observed)
    redactor = Redactor((), show=show_secrets, given=[each.value for each in files.cluster.objects.values()])
    comparisons = _Comparisons(files, olds, news, redactor)
    passed_over: Counter[str] = Counter()
    compared, jobs = [], []
    for member in fleet:
        comparison = comparisons.for_xr(member)
        if isinstance(comparison, str):
            passed_over[comparison] += 1
        else:
            compared.append(member)
            jobs.append(partial(comparison.effect_on, member.xr, member.live))
    # A gRPC channel does not survive a fork.
    effects = run_all(jobs, may_fork=not inputs.functions)
    labels = (member.label for member in track(compared, "Comparing XRs"))
    report = Report(grouped(zip(labels, effects, strict=True)), len(compared), warnings=warnings)
    report.notes = [f"Passed over {counted(count, 'XR')} {why}." for why, count in passed_over.items()]
    if not compared:
        raise UnusableError(Problem(Location(xrs[0]), " ".join(["no XR is left to compare.", *report.notes])))
    if not inputs.observed:
        report.notes.append("Without -o, what OLD renders is taken to exist, with no status.")
    elif bare := sum(not member.live for member in compared):
        report.notes.append(f"-o has no resource of {counted(bare, 'XR')}: what OLD renders is taken to exist.")
    return report


class _Files:
    """What both Compositions run with."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs, self._reader = inputs, Reader()
        defining = self.read(inputs.xrd)
        self.xrds = [load_xrd(document) for document in defining if is_xrd(document)]
        if inputs.xrd and not self.xrds:
            raise missing_document(inputs.xrd, "CompositeResourceDefinition", defining)
        self._functions = Functions(self.read(inputs.functions), inputs.annotations, inputs.timeout)
        schemas = self._reader.read(inputs.schemas, recursive=True) if inputs.schemas else ()
        self.cluster = Cluster.of(self.read(*inputs.required, inputs.credentials), schemas)
        self._context = inputs.read_context(self._reader)

    @property
    def outside_given(self) -> bool:
        return bool(self._context or self._inputs.required)

    def read(self, *paths: str | None) -> list[Document]:
        return [
            document
            for path in filter(None, paths)
            for document in (read_git(path) if path.startswith(PREFIX) else self._reader.read(path, recursive=True))
        ]

    def compositions(self, path: str) -> list[Composition]:
        documents = self.read(path)
        if found := [load_composition(document) for document in documents if is_composition(document)]:
            return found
        raise missing_document(path, "Composition", documents)

    def add_secrets(self, observed: list[Document]) -> None:
        """Connection Secrets may come with the live resources."""
        self.cluster = self.cluster.beneath(each for each in observed if (each.group, each.kind) == ("", "Secret"))

    def side(self, composition: Composition, other: Composition) -> Side:
        xrd = next((each for each in self.xrds if (each.group, each.kind) == _type_of(composition)), None)
        # A step to skip may be one that the change adds or removes.
        theirs = {step.name for step in other.steps} - {step.name for step in composition.steps}
        skip = [name for name in self._inputs.skip if name not in theirs]

        def build(steps: Composition) -> Pipeline:
            return Pipeline(steps, xrd=xrd, functions=self._functions, cluster=self.cluster, skip=skip)

        return Side(composition, self._functions, build, self._context)


class _Comparisons:
    """Finds the pair of Compositions for an XR."""

    def __init__(self, files: _Files, olds: list[Composition], news: list[Composition], redactor: Redactor) -> None:
        self._files, self._olds, self._news, self._redactor = files, olds, news, redactor
        self._built: dict[int, Comparison] = {}

    def for_xr(self, member: Member) -> Comparison | str:
        """Or why the XR is passed over."""
        if member.xr.at("metadata", "deletionTimestamp").value:
            return "being deleted"
        olds = [each for each in self._olds if _type_of(each) == (member.xr.group, member.xr.kind)]
        if name := member.machinery.at("compositionRef", "name").text():
            renamed = len(olds) == 1 and self._successor(olds[0]).name == name
            olds = [each for each in olds if renamed or each.name == name]
            if not olds:
                return f"on the Composition {quote(name)}"
        elif len(olds) > 1:
            wanted = member.machinery.at("compositionSelector", "matchLabels").texts().items()
            olds = [each for each in olds if wanted <= each.document.at("metadata", "labels").texts().items()]
            if len(olds) != 1:
                raise member.xr.error(f"{len(olds)} Compositions of OLD fit this XR. Pass one, or set compositionRef.")
        old = olds[0]
        if id(old) not in self._built:
            new = self._successor(old)
            sides = self._files.side(old, new), self._files.side(new, old)
            self._built[id(old)] = Comparison(*sides, self._redactor, outside_given=self._files.outside_given)
        return self._built[id(old)]

    def _successor(self, old: Composition) -> Composition:
        fitting = [each for each in self._news if _type_of(each) == _type_of(old)]
        fitting = [each for each in fitting if each.name == old.name] or fitting
        if len(fitting) != 1:
            found = counted(len(fitting), "Composition")
            raise old.document.at("metadata", "name").error(f"NEW has {found} for {old.kind} to take this one's place")
        return fitting[0]


def _type_of(composition: Composition) -> tuple[str, str]:
    return composition.api_version.rpartition("/")[0], composition.kind
