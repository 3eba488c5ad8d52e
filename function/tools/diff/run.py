"""Reads the files of one `patchwork diff`, and compares every XR."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from function.tools.diff.effects.effect import Comparison
from function.tools.diff.fleet import Member, hand_out, members
from function.tools.diff.model import Effect, Group, Report
from function.tools.diff.output.grouping import grouped
from function.tools.diff.revisions import Revision, revision_of
from function.tools.diff.side import Side
from function.tools.files.documents import Document, Reader
from function.tools.files.git import PREFIX, read_git
from function.tools.files.kinds import is_composition
from function.tools.pipeline.composition import Composition, load_composition
from function.tools.pipeline.inputs import Inputs, missing_document
from function.tools.pipeline.objects.cluster import Cluster
from function.tools.pipeline.objects.xrd import Xrd, is_xrd, load_xrd
from function.tools.pipeline.runner import Pipeline
from function.tools.pipeline.workers import run_all
from function.tools.provenance.redaction import Redactor
from function.tools.report.problems import Location, Problem, UnusableError
from function.tools.schemas.catalog import Schemas
from function.tools.settling.nesting import with_nested
from function.tools.settling.running import Settling
from function.tools.settling.settler import Settler
from function.tools.settling.stand_in.given import Given
from function.values.hints import counted, quote

Job = Callable[[], Effect]
Track = Callable[[Sequence[Member], str], Iterable[Member]]

_XRS_PER_BATCH = 10


def compare(
    old: str,
    inputs: Inputs,
    xrs: Sequence[str],
    settling: Settling,
    schemas: Schemas,
    *,
    show_secrets: bool = False,
    track: Track = lambda items, _: items,
) -> Report:
    """`inputs.composition` is NEW."""
    if schemas.problems:
        raise UnusableError(*schemas.problems)
    files = _Files(inputs, settling, schemas)
    olds, news = files.compositions(old), files.compositions(inputs.composition)
    types = {_type_of(each) for each in olds}
    documents = files.read(*xrs)
    fleet = members(documents, types, files.xrds)
    if not fleet:
        kinds = " or ".join(sorted(f"{kind}.{group}" for group, kind in types))
        advice = "" if files.xrds else " For claims, pass their XRD with --xrd."
        raise UnusableError(Problem(Location(xrs[0]), f"found no {kinds}, which is what OLD composes.{advice}"))
    observed = files.given.whole
    warnings = hand_out(observed, fleet)
    files.add_secrets(observed)
    redactor = Redactor((), show=show_secrets, given=[each.value for each in files.cluster.objects.values()])
    comparisons = _Comparisons(files, olds, news, redactor)
    passed_over: Counter[str] = Counter()
    compared: list[tuple[Member, Composition]] = []
    for member in fleet:
        used = comparisons.composition_of(member)
        if isinstance(used, str):
            passed_over[used] += 1
        else:
            compared.append((member, used))
    compared, revision_notes = _following(compared, comparisons)
    # A gRPC channel does not survive a fork.
    groups = _groups(comparisons, compared, track, may_fork=not inputs.functions)
    report = Report(groups, len(compared), warnings=warnings)
    report.notes = [f"Passed over {counted(count, 'XR')} {why}." for why, count in passed_over.items()]
    report.notes += revision_notes
    report.notes += [
        f"The Composition {quote(was)} is taken to become {quote(now)}. No XR's compositionRef follows by itself."
        for was, now in comparisons.renamed.items()
    ]
    if not compared:
        raise UnusableError(Problem(Location(xrs[0]), " ".join(["no XR is left to compare.", *report.notes])))
    if settling:
        report.notes.append("Both were settled. What -o does not give of a status was made up.")
    elif not inputs.observed:
        report.notes.append("Without -o, what OLD renders is taken to exist, with no status.")
    elif bare := sum(not member.live for member, _ in compared):
        report.notes.append(f"-o has no resource of {counted(bare, 'XR')}: what OLD renders is taken to exist.")
    return report


def _following(
    fleet: list[tuple[Member, Composition]], comparisons: "_Comparisons"
) -> tuple[list[tuple[Member, Composition]], list[str]]:
    """The XRs that get NEW, and notes. If none does, the question can only be what moving them to NEW would do."""
    revisions = [comparisons.revision_of(*each) for each in fleet]
    following = [each for each, revision in zip(fleet, revisions, strict=True) if not revision.is_pinned]
    notes = []
    for revision, count in Counter(each for each in revisions if each is not Revision.FOLLOWS).items():
        xrs = f"{counted(count, 'XR')} {revision.value}"
        if not revision.is_pinned:
            notes.append(f"Compared {xrs}.")
        elif following:
            notes.append(f"Passed over {xrs}. Pass only such XRs to see what moving them to NEW does.")
        else:
            notes.append(f"Applying NEW does not change {xrs}. This shows what moving to NEW does.")
    return following or fleet, notes


def _groups(
    comparisons: "_Comparisons", compared: list[tuple[Member, Composition]], track: Track, *, may_fork: bool
) -> list[Group]:
    running = run_all([comparisons.job(*each) for each in compared], may_fork=may_fork, batch=_XRS_PER_BATCH)
    labels = (member.label for member in track([member for member, _ in compared], "Comparing XRs"))
    effects = list(zip(labels, running, strict=True))
    groups = grouped(effects)
    # Tracing is slow, and only the values of a group's first XR are shown.
    origins = {id(effect): each for (_, effect), each in zip(effects, compared, strict=True)}
    with_secrets = [group for group in groups if group.effect.near_secrets]
    traced = [comparisons.job(*origins[id(group.effect)], tracing=True) for group in with_secrets]
    for group, effect in zip(with_secrets, run_all(traced, may_fork=may_fork, batch=_XRS_PER_BATCH), strict=True):
        group.effect = effect
    return groups


class _Files:
    """What both Compositions run with."""

    def __init__(self, inputs: Inputs, settling: Settling, schemas: Schemas) -> None:
        self._settling, self._schemas = settling, schemas
        self._inputs, self._reader = inputs, Reader()
        defining = self.read(inputs.xrd)
        self.xrds = [load_xrd(document) for document in defining if is_xrd(document)]
        if inputs.xrd and not self.xrds:
            raise missing_document(inputs.xrd, "CompositeResourceDefinition", defining)
        self._functions = partial(inputs.functions_in, self.read(inputs.functions))
        openapi = self._reader.read(inputs.schemas, recursive=True) if inputs.schemas else ()
        self.cluster = Cluster.of(self.read(*inputs.required, inputs.credentials), openapi)
        self._context = inputs.read_context(self._reader)
        self.given = Given().add(self.read(inputs.observed))
        for first, *_ in () if settling else self.given.overlays.values():
            raise first.error("diff takes the short form of -o only with --settle. Add that, or pass whole resources.")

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

    def xrd_of(self, composition: Composition) -> Xrd | None:
        return next((each for each in self.xrds if (each.group, each.kind) == _type_of(composition)), None)

    def side(self, composition: Composition, other: Composition, *, tracing: bool) -> Side:
        functions = self._functions(tracing=tracing or bool(self._settling))
        xrd = self.xrd_of(composition)
        # A step to skip may be one that the change adds or removes.
        theirs = {step.name for step in other.steps} - {step.name for step in composition.steps}
        skip = [name for name in self._inputs.skip if name not in theirs]

        def build(steps: Composition) -> Pipeline:
            return Pipeline(steps, xrd=xrd, functions=functions, cluster=self.cluster, skip=skip)

        def settler(pipeline: Pipeline) -> Settler:
            return with_nested(Settler(pipeline, self._schemas, self._context), self._settling.recursive)

        return Side(composition, functions, build, self._context, settler if self._settling else None)


class _Comparisons:
    """Finds the pair of Compositions for an XR."""

    def __init__(self, files: _Files, olds: list[Composition], news: list[Composition], redactor: Redactor) -> None:
        self._files, self._olds, self._news, self._redactor = files, olds, news, redactor
        self._built: dict[tuple[int, bool], Comparison] = {}
        self.renamed: dict[str, str] = {}

    def job(self, member: Member, old: Composition, *, tracing: bool = False) -> Job:
        new = self._successor(old)
        if new is None:
            message = f"NEW has no Composition {quote(old.name)}, which this XR uses"
            return partial(Effect, errors=list(old.document.at("metadata", "name").error(message).problems))
        if new.name != old.name:
            self.renamed[old.name] = new.name
        if (id(old), tracing) not in self._built:
            sides = self._files.side(old, new, tracing=tracing), self._files.side(new, old, tracing=tracing)
            self._built[id(old), tracing] = Comparison(*sides, self._redactor, self._files.given.overlays)
        return partial(self._built[id(old), tracing].effect_on, member.xr, member.live)

    def revision_of(self, member: Member, old: Composition) -> Revision:
        return revision_of(member, self._files.xrd_of(old), old, self._successor(old))

    def composition_of(self, member: Member) -> Composition | str:
        """In OLD. Or why the XR is skipped."""
        if member.xr.at("metadata", "deletionTimestamp").value:
            return "being deleted"
        olds = [each for each in self._olds if _type_of(each) == (member.xr.group, member.xr.kind)]
        if chosen := self._chosen_by_xrd(member, olds):
            return chosen
        if name := member.machinery.at("compositionRef", "name").text():
            renamed = len(olds) == 1 and (new := self._successor(olds[0])) and new.name == name
            olds = [each for each in olds if renamed or each.name == name]
            if not olds:
                return f"on the Composition {quote(name)}"
        elif len(olds) > 1:
            wanted = member.machinery.at("compositionSelector", "matchLabels").texts().items()
            olds = [each for each in olds if wanted <= each.document.at("metadata", "labels").texts().items()]
            if len(olds) != 1:
                raise member.xr.error(f"{len(olds)} Compositions of OLD fit this XR. Pass one, or set compositionRef.")
        return olds[0]

    def _chosen_by_xrd(self, member: Member, olds: list[Composition]) -> Composition | None:
        if not (xrd := self._files.xrd_of(olds[0])):
            return None
        name = xrd.document.at("spec", "enforcedCompositionRef", "name").text()
        if not (name or any(member.machinery.at(key).value for key in ("compositionRef", "compositionSelector"))):
            name = xrd.document.at("spec", "defaultCompositionRef", "name").text()
        return next((each for each in olds if name and each.name == name), None)

    def _successor(self, old: Composition) -> Composition | None:
        """The one with the same name, or else the one that only NEW has. None if NEW drops it."""
        olds, news = ([each for each in side if _type_of(each) == _type_of(old)] for side in (self._olds, self._news))
        fitting = [each for each in news if each.name == old.name]
        if not fitting and news:
            fitting = [each for each in news if each.name not in {other.name for other in olds}]
            gone = {each.name for each in olds} - {each.name for each in news}
            if not fitting or len(gone) > 1:
                return None
        if len(fitting) != 1:
            found = counted(len(fitting), "Composition")
            raise old.document.at("metadata", "name").error(f"NEW has {found} for {old.kind} to take this one's place")
        return fitting[0]


def _type_of(composition: Composition) -> tuple[str, str]:
    return composition.api_version.rpartition("/")[0], composition.kind
