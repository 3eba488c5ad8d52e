"""Finds the Compositions to try, each with its XRD, its example XRs and what its steps may ask for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os.path import commonpath
from pathlib import Path

from function.tools.files.documents import Document, Reader
from function.tools.files.kinds import GROUP, is_composition
from function.tools.pipeline.advice import FLAGS
from function.tools.pipeline.composition import Composition
from function.tools.pipeline.functions import Functions
from function.tools.pipeline.inputs import compositions_for
from function.tools.pipeline.objects.cluster import Cluster
from function.tools.pipeline.objects.xrd import CLAIM_ONLY_FIELDS, Xrd, is_xrd, load_xrd
from function.tools.pipeline.remote.containers import Containers
from function.tools.pipeline.runner import Pipeline
from function.tools.report.problems import Problem, ToolError
from function.tools.samples.xrs import NoValidXrError, Object, XrMaker
from function.tools.schemas.gathering import Gathered
from function.tools.settling.settler import Settler

_ADVICE = FLAGS._replace(functions="a file for --functions")


@dataclass(frozen=True)
class Options:
    """As given on the command line."""

    paths: Sequence[str]
    schemas: Sequence[str] = ()
    exclude: Sequence[str] = ()
    functions: str | None = None
    required: Sequence[str] = ()
    skip: Sequence[str] = ()
    tries: int = 50
    seed: int = 0
    kubeconfig: str | None = None
    containers: Containers | None = None
    no_builtin: bool = False
    templates_dir: str | None = None


@dataclass(frozen=True)
class Candidate:
    """An XR to try."""

    xr: Object
    claim_namespace: str = ""
    """If it is tried as the XR of a claim."""


@dataclass
class Subject:
    composition: Composition
    xrd: Xrd | None
    settler: Settler
    configs: list[Document]
    """The EnvironmentConfigs among the paths."""
    functions_file: str | None
    examples: list[Candidate] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)

    @cached_property
    def maker(self) -> XrMaker | None:
        examples = [each.xr for each in self.examples]
        return XrMaker(self.xrd.document, self.composition.api_version, examples) if self.xrd else None

    def add_example(self, example: Document) -> None:
        if self.xrd and (faults := self.xrd.warnings_about(example)):
            # What `render` printed, such as a snapshot, has the references and no other spec.
            if not any(example.at("spec", *each, "resourceRefs").value for each in ((), ("crossplane",))):
                self.notes.append(Problem(faults[0].location, f"this XR is not tried: {faults[0].message}", "note"))
            return
        xr = {key: each for key, each in example.value.items() if key != "status"}
        if not (self.xrd and self.xrd.defines_claim(example)):
            self.examples.append(Candidate(xr))
            return
        metadata = {key: each for key, each in example.at("metadata").mapping().items() if key != "namespace"}
        spec = {key: each for key, each in example.at("spec").mapping().items() if key not in CLAIM_ONLY_FIELDS}
        namespace = example.at("metadata", "namespace").text() or "default"
        self.examples.append(Candidate(xr | {"kind": self.xrd.kind, "metadata": metadata, "spec": spec}, namespace))

    def candidates(self, tries: int, seed: int) -> list[Candidate]:
        """Where the XRD offers a claim, that is what users write, and what steps may count on."""
        try:
            made = self.maker.make(tries, seed) if self.maker else []
        except NoValidXrError as error:
            self.notes += [replace(each, severity="note") for each in error.problems]
            made = []
        is_claimed = bool(self.xrd and self.xrd.claim_kind)
        found = self.examples + [
            Candidate(each.xr, "default" * (is_claimed and each.xr["spec"].keys().isdisjoint(CLAIM_ONLY_FIELDS)))
            for each in made
        ]
        return [each for index, each in enumerate(found) if each not in found[:index]]

    def written(self, candidate: Candidate) -> Object:
        """The XR or the claim."""
        if not (self.xrd and candidate.claim_namespace):
            return candidate.xr
        metadata = candidate.xr["metadata"] | {"namespace": candidate.claim_namespace}
        return candidate.xr | {"kind": self.xrd.claim_kind, "metadata": metadata}

    def document(self, candidate: Candidate) -> Document:
        return replace(self.composition.document.at("spec", "compositeTypeRef"), value=self.written(candidate))


class Repository:
    """All that is at the paths. Of several XRDs or configs with one name, the nearest to a Composition wins."""

    def __init__(self, found: Gathered, options: Options) -> None:
        self._schemas, self._options, reader = found.schemas, options, Reader()
        self._documents = [each for documents in found.documents.values() for each in documents]
        self.compositions = list(filter(is_composition, self._documents))
        functions = (each for each in self._documents if each.kind == "Function")
        self._found = {name: each for each in functions if isinstance(name := each.at("metadata", "name").value, str)}
        self._required = [each for path in options.required for each in reader.read(path)]
        self._manifests = reader.read(options.functions) if options.functions else None

    def subject(self, composition: Composition) -> Subject:
        """Raises UnusableError for a step that cannot be run."""
        file, options = composition.document.source.name, self._options
        near = sorted(self._documents, key=lambda each: -_closeness(file, each.source.name))
        group = composition.api_version.rpartition("/")[0]
        defining = (each for each in near if is_xrd(each) and each.at("spec", "group").value == group)
        xrd = next((load_xrd(it) for it in defining if it.at("spec", "names", "kind").value == composition.kind), None)
        named = (each for each in near if each.at("metadata", "name").value)
        configs = [each for each in named if (each.group, each.kind) == (GROUP, "EnvironmentConfig")]
        cluster = Cluster.of([*reversed(configs), *self._required])
        skip = [step.name for step in composition.steps if step.name in options.skip]

        def pipeline(*, tracing: bool) -> Pipeline:
            return Pipeline(composition, xrd=xrd, functions=self._functions(tracing), cluster=cluster, skip=skip)

        settler = Settler(pipeline(tracing=True), self._schemas.near(file), quick=pipeline(tracing=False))
        used = {id(each) for each in cluster.objects.values()}
        subject = Subject(
            composition, xrd, settler, [each for each in configs if id(each) in used], self._functions_file(composition)
        )
        for example in self._examples(composition, [xrd] if xrd else []):
            subject.add_example(example)
        return subject

    def _examples(self, composition: Composition, xrds: list[Xrd]) -> Iterator[Document]:
        kinds = (composition.kind, *(each.claim_kind for each in xrds))
        reference = composition.document.at("spec", "compositeTypeRef").value
        rivals = [each for each in self.compositions if each.at("spec", "compositeTypeRef").value == reference]
        for each in self._documents:
            if each.kind in kinds and each.at("metadata", "name").value:
                try:
                    names = [it.at("metadata", "name").value for it in compositions_for(each, rivals, xrds)]
                except ToolError:
                    # It selects a Composition that is elsewhere.
                    continue
                if composition.name in names:
                    yield each

    def _functions_file(self, composition: Composition) -> str | None:
        """That of --functions, or one that it takes to know which function a step calls."""
        names = (step.function for step in composition.steps if not Functions().is_in_process(step))
        return self._options.functions or next((self._found[it].source.name for it in names if it in self._found), None)

    def _functions(self, tracing: bool) -> Functions:
        """Manifests among the paths say which function a name stands for. Only those of --functions are run."""
        options = self._options
        bare = [replace(each, value=each.value | {"metadata": {"name": name}}) for name, each in self._found.items()]
        return Functions(
            bare if self._manifests is None else self._manifests,
            containers=None if self._manifests is None else options.containers,
            no_builtin=options.no_builtin,
            templates_dir=options.templates_dir,
            tracing=tracing,
            advice=_ADVICE,
        )


def _closeness(one: str, other: str) -> int:
    return len(commonpath([Path(one).absolute(), Path(other).absolute()]))
