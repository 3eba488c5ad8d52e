"""The Composition that a test file is about: matched with each XR, and compiled to tell what it could ever render."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from function.compose.plan.expressions import Constant, Text
from function.compose.plan.plan import Plan
from function.compose.plan.resources import Template
from function.templating.plan import Plan as TemplatePlan
from function.tools.files.documents import Document
from function.tools.files.kinds import is_composition
from function.tools.pipeline.advice import Advice
from function.tools.pipeline.composition import Composition, Step, load_composition
from function.tools.pipeline.functions import Functions, plan_of
from function.tools.pipeline.inputs import Inputs, missing_document, xrd_of
from function.tools.pipeline.objects.cluster import Cluster
from function.tools.pipeline.objects.xrd import is_xrd, load_xrd
from function.tools.pipeline.remote.containers import Containers
from function.tools.pipeline.runner import Outcome, Pipeline
from function.tools.report.problems import UnusableError
from function.tools.schemas.catalog import Schemas
from function.tools.settling.nesting import with_nested
from function.tools.settling.settler import Settler
from function.tools.testing.suite import Suite
from function.values import Json
from function.values.hints import quote, suggest

_ADVICE = Advice(
    give_xrd="name its XRD in the test file's xrd",
    functions="the file that the test file's functions names,",
    skip_step="skipSteps: [{}]",
)


@dataclass(frozen=True)
class Compiled:
    composition: Composition
    plans: list[tuple[Step, Plan]]
    templates: list[tuple[Step, TemplatePlan]]
    is_closed: bool
    """False if a step runs whose resources cannot be foreseen."""
    first_outcomes: dict[str, Outcome] = field(default_factory=dict)
    """A cache of first reconciles, by their inputs. Most tests of a file start alike."""

    def could_render(self, name: str, xr_name: str) -> bool:
        templates = [each for _, plan in self.plans for each in plan.templates if each.defines]
        publishes = any(each.connection_details for _, plan in self.plans for each in plan.templates)
        if publishes and name == f"{xr_name}-connection-secret":
            return True
        patterns = [*map(_name_pattern, templates)]
        for plan in (plan for _, plan in self.plans if plan.composes_usages):
            pairs = [(by, plan.by_name[of]) for by in plan.templates for of in by.depends_on if of in plan.by_name]
            patterns += [f"{_name_pattern(by)}-uses-{_name_pattern(of)}" for by, of in pairs]
        return not self.is_closed or any(re.fullmatch(each, name, re.DOTALL) for each in patterns)

    def template_names(self) -> list[str]:
        return [each.name for _, plan in self.plans for each in plan.templates if not each.annotated]


class Subject:
    def __init__(
        self,
        suite: Suite,
        containers: Containers | None = None,
        *,
        no_builtin: bool = False,
        templates_dir: str | None = None,
    ) -> None:
        self._suite = suite
        document = suite.document
        self._documents = suite.read(document.at("composition"))
        compositions = [each for each in self._documents if is_composition(each)]
        if not compositions:
            raise missing_document(suite.path(document.at("composition")), "Composition", self._documents)
        definitions = suite.read(document.at("xrd"))
        self._xrds = [load_xrd(each) for each in definitions if is_xrd(each)]
        if document.at("xrd").value and not self._xrds:
            raise missing_document(suite.path(document.at("xrd")), "CompositeResourceDefinition", definitions)
        self._functions = Functions(
            suite.read(document.at("functions")),
            containers=containers,
            no_builtin=no_builtin,
            templates_dir=templates_dir,
            tracing=True,
            advice=_ADVICE,
        )
        self._skipped = [each.text() for each in document.at("skipSteps").items()]
        self._compiled: dict[int, Compiled] = {}
        if len(compositions) == 1:
            # A mistake that all tests share is reported once.
            self._compile(compositions[0])

    def pair(self, xrs: list[Document], given: Document) -> tuple[Document, Compiled]:
        if not xrs:
            raise given.error("this file is empty, where the XR was expected")
        paths = Inputs(xrs[0].source.name, self._suite.path(self._suite.document.at("composition")))
        xr, composition, left_out = paths.pick_pair(xrs, self._documents, self._xrds, _ADVICE)
        if left_out:
            raise given.error(f"several XRs or Compositions fit, and a test takes one: see {left_out[0].location}")
        return xr, self._compile(composition)

    def pipeline(self, compiled: Compiled, xr: Document, cluster: Cluster) -> Pipeline:
        xrd = xrd_of(xr, self._xrds)
        return Pipeline(compiled.composition, xrd=xrd, functions=self._functions, cluster=cluster, skip=self._skipped)

    def settler(self, pipeline: Pipeline, context: dict[str, Json]) -> Settler:
        if self._schemas.problems:
            raise UnusableError(*self._schemas.problems)
        return with_nested(Settler(pipeline, self._schemas, context), self._suite.paths("recursive"))

    @cached_property
    def _schemas(self) -> Schemas:
        return Schemas(paths=self._suite.paths("schemas"))

    def _compile(self, document: Document) -> Compiled:
        if id(document) in self._compiled:
            return self._compiled[id(document)]
        composition = load_composition(document)
        names = [step.name for step in composition.steps]
        for each in self._suite.document.at("skipSteps").items():
            if each.text() not in names:
                raise each.error(f"no step is called {quote(each.text())}.{suggest(each.text(), names)}")
        steps = [step for step in composition.steps if step.name not in self._skipped]
        functions, plans, templates = self._functions, [], []
        for step in steps:
            functions.for_step(step)
            plan = plan_of(step) if functions.is_in_process(step) else None
            if isinstance(plan, Plan):
                plans.append((step, plan))
            elif isinstance(plan, TemplatePlan):
                templates.append((step, plan))
        is_closed = all(functions.is_resources_step(step) or functions.adds_no_resources(step) for step in steps)
        self._compiled[id(document)] = Compiled(composition, plans, templates, is_closed)
        return self._compiled[id(document)]


def _name_pattern(template: Template) -> str:
    match template.resource_name:
        case Constant(value):
            return re.escape(str(value))
        case Text(parts):
            return "".join(re.escape(part) if isinstance(part, str) else ".*" for part in parts)
    return re.escape(template.name) + ("-.+" if template.for_each else "")
