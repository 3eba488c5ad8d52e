"""The files that a command names, read and matched up: which XR, which Composition, which XRD."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from function.tools.files.documents import Document, Reader, Source
from function.tools.files.kinds import is_composition
from function.tools.pipeline.advice import FLAGS, Advice
from function.tools.pipeline.composition import load_composition
from function.tools.pipeline.functions import Functions
from function.tools.pipeline.objects.cluster import Cluster
from function.tools.pipeline.objects.xrd import Xrd, is_xrd, load_xrd
from function.tools.pipeline.reconciling import reconciles_before
from function.tools.pipeline.remote.containers import Containers
from function.tools.pipeline.runner import Outcome, Pipeline
from function.tools.report.problems import FatalError, Location, Problem, UnusableError
from function.values import Json
from function.values.hints import quote


class FailedRunError(FatalError):
    """A fatal result leaves no outcome, so `given` has the objects whose secrets its messages may quote."""

    def __init__(self, *problems: Problem, given: list[Json], story: Sequence[str] = ()) -> None:
        super().__init__(*problems)
        self.given = given
        self.story = story
        """The reconciles that led to it, if the XR was settled."""


@dataclass(frozen=True)
class Loaded:
    pipeline: Pipeline
    xr: Document
    observed: list[Document]
    others: list[Document]
    """What steps may ask for."""
    context: dict[str, Json]
    warnings: list[Problem]


@dataclass(frozen=True)
class Inputs:
    """Paths and settings, as given on the command line."""

    xr: str
    composition: str
    functions: str | None = None
    xrd: str | None = None
    observed: str | None = None
    required: Sequence[str] = ()
    credentials: str | None = None
    schemas: str | None = None
    context_files: Mapping[str, str] = field(default_factory=dict)
    context_values: Mapping[str, str] = field(default_factory=dict)
    annotations: Mapping[str, str] = field(default_factory=dict)
    skip: Sequence[str] = ()
    timeout: float = 60
    no_builtin: bool = False
    containers: Containers | None = None
    templates_dir: str | None = None

    def functions_in(self, manifests: list[Document], *, tracing: bool) -> Functions:
        return Functions(
            manifests,
            self.annotations,
            self.timeout,
            containers=self.containers,
            no_builtin=self.no_builtin,
            templates_dir=self.templates_dir,
            tracing=tracing,
        )

    def paths(self) -> list[str]:
        single = (self.xr, self.composition, self.functions, self.xrd, self.observed, self.credentials, self.schemas)
        return [*filter(None, single), *self.required, *self.context_files.values()]

    def run(self, *, tracing: bool = False) -> Outcome:
        """Reconciles the XR once."""
        it = self.load(tracing=tracing)
        return it.pipeline.run(it.xr, it.observed, it.context, 1 + reconciles_before(it.observed))

    def load(self, *, tracing: bool) -> Loaded:
        """Reads every file afresh."""
        reader = Reader()

        def read(*paths: str | None) -> list[Document]:
            return [document for path in paths if path for document in reader.read(path)]

        xrds = [load_xrd(document) for document in read(self.xrd) if is_xrd(document)]
        if self.xrd and not xrds:
            raise missing_document(self.xrd, "CompositeResourceDefinition", read(self.xrd))
        xr, composition, warnings = self.pick_pair(read(self.xr), read(self.composition), xrds)
        loaded = load_composition(composition)
        warnings += loaded.notes
        if xrd := xrd_of(xr, xrds):
            warnings += xrd.warnings_about(xr)
        others = read(*self.required, self.credentials)
        pipeline = Pipeline(
            loaded,
            xrd=xrd,
            functions=self.functions_in(read(self.functions), tracing=tracing),
            cluster=Cluster.of(others, openapi=reader.read(self.schemas, recursive=True) if self.schemas else ()),
            skip=self.skip,
        )
        return Loaded(pipeline, xr, read(self.observed), others, self.read_context(reader), warnings)

    def pick_pair(
        self, xrs: list[Document], others: list[Document], xrds: list[Xrd], advice: Advice = FLAGS
    ) -> tuple[Document, Document, list[Problem]]:
        compositions = [document for document in others if is_composition(document)]
        if not compositions:
            raise missing_document(self.composition, "Composition", others)
        candidates = [document for document in xrs if not is_composition(document) and not is_xrd(document)]
        if not candidates:
            raise missing_document(self.xr, "XR", xrs)
        fitting = [xr for xr in candidates if any(_composes(each, xr, xrds) for each in compositions)]
        if not fitting:
            raise _mismatch(candidates[0], compositions[0], xrds, advice)
        xr = fitting[0]
        selected = _selected(xr, [each for each in compositions if _composes(each, xr, xrds)])
        warnings = [each.warning("this XR is left out: only the first is rendered") for each in fitting[1:2]]
        warnings += [each.warning("this Composition fits the XR too: only the first is used") for each in selected[1:2]]
        return xr, selected[0], warnings

    def read_context(self, reader: Reader) -> dict[str, Json]:
        sources = {key: reader.source(file) for key, file in self.context_files.items()}
        sources |= {key: Source(f"--context-values {key}", text) for key, text in self.context_values.items()}
        context = {}
        for key, source in sources.items():
            documents = [document for document in source.documents() if document.value is not None]
            if len(documents) > 1:
                raise documents[1].error("a context value is one document, and this is a second")
            context[key] = documents[0].value if documents else None
        return context


def _composed_type(composition: Document) -> tuple[str, str]:
    reference = composition.at("spec")
    return reference.required("compositeTypeRef", "apiVersion"), reference.required("compositeTypeRef", "kind")


def _composes(composition: Document, xr: Document, xrds: list[Xrd]) -> bool:
    kind = next((xrd.kind for xrd in xrds if xrd.defines_claim(xr)), xr.kind)
    return _composed_type(composition) == (xr.at("apiVersion").value, kind)


def _selected(xr: Document, compositions: list[Document]) -> list[Document]:
    """The Compositions that the XR's selector allows or, if it is among them, the one that the XR names."""
    machinery = xr.at("spec", "crossplane") if xr.at("spec", "crossplane").value else xr.at("spec")
    selector = machinery.at("compositionSelector", "matchLabels")
    allowed = [
        each for each in compositions if selector.texts().items() <= each.at("metadata", "labels").texts().items()
    ]
    # `crossplane render` applies the selector only for a v2 XR.
    if not allowed and machinery.path[-1] == "crossplane":
        wanted = ", ".join(f"{key}={value}" for key, value in selector.texts().items())
        raise selector.error(f"the XR selects a Composition with the labels {wanted}, which the one given lacks")
    name = machinery.at("compositionRef", "name").text()
    allowed = allowed or compositions
    return [each for each in allowed if each.at("metadata", "name").value == name] or allowed


def compositions_for(xr: Document, compositions: list[Document], xrds: list[Xrd]) -> list[Document]:
    """Those that Crossplane could choose for the XR or claim, the likeliest first."""
    fitting = [each for each in compositions if _composes(each, xr, xrds)]
    named = [
        xrd.document.at("spec", f"{which}CompositionRef", "name").value
        for which in ("enforced", "default")
        for xrd in xrds
        if xrd.defines(xr)
    ]
    return (
        sorted(_selected(xr, fitting), key=lambda each: each.at("metadata", "name").value not in named)
        if fitting
        else []
    )


def xrd_of(xr: Document, xrds: list[Xrd]) -> Xrd | None:
    for xrd in xrds:
        if xrd.defines(xr):
            return xrd
    if xrds:
        kind = xrds[0].document.at("spec", "names", "kind")
        raise kind.error(f"this XRD defines {xrds[0].kind}.{xrds[0].group}, and the XR is of kind {xr.kind}.{xr.group}")
    return None


def _mismatch(xr: Document, composition: Document, xrds: list[Xrd], advice: Advice) -> UnusableError:
    api_version, kind = _composed_type(composition)
    given_version, given_kind = xr.required("apiVersion"), xr.required("kind")
    same_version = given_version == api_version
    hint = f" If this is a claim, {advice.give_xrd}." if same_version and not xrds else ""
    return xr.at("kind" if same_version else "apiVersion").error(
        f"this has the kind {given_kind} of {given_version}, and the Composition is for {kind} of {api_version} "
        f"({composition.at('spec', 'compositeTypeRef').location}).{hint}"
    )


def missing_document(path: str, wanted: str, documents: list[Document]) -> UnusableError:
    if not documents:
        return UnusableError(Problem(Location(path, 1, 1), f"this is empty, where the {wanted} was expected"))
    first = documents[0]
    found = f"{quote(first.required('kind'))} of {first.required('apiVersion')}"
    return first.at("kind").error(f"expected the {wanted} here, and found {found}")
