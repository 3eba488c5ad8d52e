"""Checking one Composition: each of our steps is compiled as the server would, and its Plan is walked."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from function.auto_ready.step import KIND as AUTO_READY
from function.compose.plan.expressions import Constant
from function.compose.plan.plan import Plan
from function.compose.step import KIND as RESOURCES
from function.environment_configs.compile import Plan as ConfigsPlan
from function.fn import kind_of
from function.kube.objects import group_of
from function.schema.keywords import OPEN
from function.schema.machinery import FORMER_FIELDS
from function.schema.validation.fields import of_object
from function.step.kind import Compiled, StepKind
from function.step.notices import Mistake, placed
from function.tools.analysis import rules
from function.tools.analysis.access import is_out_of_scope, needs_role
from function.tools.analysis.context import InputCheck, Kind, StepCheck
from function.tools.analysis.functions import check_function
from function.tools.analysis.own_fields import check_own_fields
from function.tools.analysis.plan.step import check_config_labels, check_step
from function.tools.analysis.repository import Repository
from function.tools.analysis.values import written_object
from function.tools.files.documents import Document
from function.tools.legacy.convert import as_pipeline, is_legacy
from function.tools.legacy.draft import CommandNote
from function.tools.pipeline.composition import Composition, Step, load_composition
from function.tools.pipeline.functions import TEMPLATING, Functions, builtin_kind
from function.tools.report.findings import Finding, Rule
from function.tools.report.problems import Location, Problem, UnusableError
from function.tools.schemas.catalog import Schemas
from function.tools.schemas.shapes import Shape
from function.values import Json
from function.values.errors import LimitError
from function.values.hints import name_some, printable, quote
from function.values.proto.structs import to_struct
from function.values.work import Budget

# Crossplane 1 gave an XR's spec these too.
_FORMER_FIELDS: Shape = {name: {} for name in FORMER_FIELDS}
# What is known of a composed kind that has no schema.
_ANY_OBJECT: Shape = of_object({OPEN: True})


def check_composition(
    document: Document,
    schemas: Schemas | None = None,
    repository: Repository | None = None,
    *,
    migrated: bool = False,
    unread: Counter[str] | None = None,
) -> list[Finding]:
    """Every finding, in the order of the file. `migrated` says that it was a legacy Composition a moment ago.

    `unread` counts, by function, the steps passed over: other functions', and those whose template is elsewhere.
    """
    findings: list[Finding] = []
    outside: list[Finding] = []
    legacy, repository = is_legacy(document), repository or Repository()
    try:
        if legacy:
            document, notes = as_pipeline(document)
            findings += [_finding(rules.LEGACY_DIFFERENCE, _without_command(note), document) for note in notes]
        composition = load_composition(document)
        if unread is not None and not legacy:
            unread.update(step.function for step in composition.steps if _is_unread(step, repository))
        _Checker(composition, schemas or Schemas(), repository, findings, legacy=legacy or migrated).check()
        if not legacy:
            outside += [each for step in composition.steps for each in check_function(step, repository)]
    except UnusableError as error:
        findings += [_finding(rules.INVALID_INPUT, problem, document) for problem in error.problems]
    if legacy:
        findings = [each for each in findings if not _is_legacy_write(each)]
    else:
        outside += check_own_fields(document)
        # What Patchwork refuses too is reported once.
        places = {each.location for each in findings if each.rule is rules.INVALID_INPUT}
        findings += [each for each in outside if each.location not in places]
    return sorted(dict.fromkeys(findings), key=lambda each: (each.location.line or 0, each.location.column or 0))


def _is_auto_ready(step: Step, repository: Repository) -> bool:
    return Functions().is_auto_ready(replace(step, function=repository.upstream(step.function) or step.function))


def _is_unread(step: Step, repository: Repository) -> bool:
    if _kind_of_step(step) is None:
        return not _is_auto_ready(step, repository)
    return step.document.at("input", "source").value in ("FileSystem", "Environment")


def _kind_of_step(step: Step) -> StepKind | None:
    """None if the engine has no Plan for its input."""
    if Functions().is_resources_step(step):
        return RESOURCES
    kind = kind_of(step.input) if step.input else RESOURCES
    return None if kind is RESOURCES else kind


def _text(step: Step, mistake: Mistake) -> str:
    if mistake.offset is not None:
        return mistake.message.removeprefix(step.position_prefix(mistake.place, mistake.offset))
    # An index says little without its list's name.
    field = mistake.place[-2:] if mistake.place and isinstance(mistake.place[-1], int) else mistake.place[-1:]
    return placed(field, mistake.message)


def _without_command(note: Problem) -> Problem:
    """A command of a thousand characters for each template would bury the other findings."""
    if isinstance(note, CommandNote):
        return replace(note, message=f"{note.why}: `patchwork migrate` prints the command.")
    return note


def _is_legacy_write(finding: Finding) -> bool:
    """A legacy Composition can write an XR's metadata and spec. Migrating it says that a pipeline cannot."""
    return finding.rule is rules.WRITE_OUTSIDE_STATUS


def _finding(rule: Rule, problem: Problem, document: Document) -> Finding:
    return Finding(rule, problem.location or document.location, problem.message)


class _Checker:
    def __init__(
        self,
        composition: Composition,
        schemas: Schemas,
        repository: Repository,
        findings: list[Finding],
        *,
        legacy: bool,
    ) -> None:
        self._legacy = legacy
        self._composition = composition
        self._schemas = schemas
        self._repository = repository
        self._findings = findings

    def check(self) -> None:
        steps = self._composition.steps
        compiled = [self._compile(step, _kind_of_step(step)) for step in steps]
        plans = [each if isinstance(each, Plan) else None for each in compiled]
        xr = self._xr()
        kinds: dict[str, Kind] = {}
        for position, (step, plan) in enumerate(zip(steps, compiled, strict=True)):
            written = step.document.at("input")
            later = zip(steps[position + 1 :], compiled[position + 1 :], strict=True)
            foreign = [each for each, other in later if not isinstance(other, Plan | ConfigsPlan)]
            auto_ready = [_is_auto_ready(each, self._repository) for each in foreign]
            if plan and builtin_kind(step) == TEMPLATING:
                # A Composition with no template need not load their engine.
                from function.templating.plan import Plan as TemplatePlan
                from function.tools.analysis.templates.step import check_template, composed_kinds

                assert isinstance(plan, TemplatePlan)
                self._findings += check_template(plan, written, xr)
                for kind, keys, location in composed_kinds(plan, written, xr):
                    self._check_access(kind, xr, keys, location, is_final=all(auto_ready))
            elif isinstance(plan, ConfigsPlan):
                configs = [each.configs for each in plan.sources or ()]
                check_config_labels(InputCheck(written, xr, self._findings), configs)
            elif isinstance(plan, Plan):
                kinds = kinds | self._kinds(step, plan)
                required = {name: self._required_kind(step, plan, name) for name in plan.required}
                self._check_kinds(step, plan, kinds, xr, is_final=all(auto_ready))
                for kind in required.values():
                    self._note_role(kind, xr, composed=False)
                check_step(
                    StepCheck(written, xr, self._findings, plan, kinds, required, self._legacy),
                    [each for each in plans[:position] if each],
                    [each for each in plans[position:] if each],
                    all_known=all(auto_ready),
                    auto_ready=any(auto_ready),
                )

    def _check_kinds(self, step: Step, plan: Plan, kinds: dict[str, Kind], xr: Kind, *, is_final: bool) -> None:
        # Without Crossplane's metadata, the resources are there for a later step to wrap.
        for template in plan.templates if step.document.at("input", "composedMetadata").value is not False else ():
            where = step.document.at("input", *template.place, "base" if template.body is None else "template")
            if template.name in kinds and where.value:
                spec = where.at("spec").value
                keys = [*(spec if type(spec) is dict else ())]
                keys += [str(key) for each in template.patches for key in each.to_path.segments[1:2]]
                self._check_access(kinds[template.name], xr, keys, where.at("kind"), is_final=is_final)

    def _check_access(
        self, kind: Kind, xr: Kind, keys: Iterable[str], where: Document | Location, *, is_final: bool
    ) -> None:
        """`is_final` says that no later step may wrap the resource in another."""
        self._note_role(kind, xr, keys, composed=True)
        if is_final and is_out_of_scope(kind, xr, self._schemas):
            message = (
                f"{printable(kind.name)} is cluster-scoped, and Crossplane lets the namespaced {printable(xr.name)} "
                "compose only namespaced resources. Use a namespaced kind, or an XRD with scope: Cluster."
            )
            location = where if isinstance(where, Location) else where.location
            self._findings.append(Finding(rules.WRONG_SCOPE, location, message))

    def _note_role(self, kind: Kind, xr: Kind, keys: Iterable[str] = (), *, composed: bool) -> None:
        if needs_role(kind, xr, self._repository, keys, composed=composed):
            self._repository.ungranted.add((kind.api_version, kind.name))

    def _compile(self, step: Step, kind: StepKind | None) -> Compiled | None:
        if kind is None:
            return None
        written = step.document.at("input")
        try:
            with Budget():
                plan = kind.compile(step.input or to_struct({}))
        except LimitError as error:
            self._findings.append(Finding(rules.INVALID_INPUT, written.location, str(error)))
            return None
        tolerated = rules.UNSUPPORTED if kind is AUTO_READY else rules.LATENT_ERROR
        for mistake in plan.mistakes:
            rule = tolerated if mistake.deferred else rules.INVALID_INPUT
            self._findings.append(Finding(rule, step.locate(mistake.place, mistake.offset), _text(step, mistake)))
        for warning in plan.warnings if isinstance(plan, Plan) else ():
            rule = replace(rules.HEADER_DIFFERENCE, severity="warning")
            self._findings.append(Finding(rule, written.at(*warning.place).location, warning.message))
        return plan

    def _xr(self) -> Kind:
        composition = self._composition
        xr = self._kind(composition.api_version, composition.kind, composition.document.at("spec", "compositeTypeRef"))
        spec = xr.shape.get("properties", {}).get("spec")
        if type(spec) is not dict or type(spec.get("properties")) is not dict:
            return xr
        spec = spec | {"properties": _FORMER_FIELDS | spec["properties"]}
        return replace(xr, shape=xr.shape | {"properties": xr.shape["properties"] | {"spec": spec}})

    def _kinds(self, step: Step, plan: Plan) -> dict[str, Kind]:
        kinds = {}
        for template in plan.templates:
            if (written := written_object(template)) is not None:
                where = step.document.at("input", *template.place, "base" if template.body is None else "template")
                retyped = any(patch.writes_type for patch in template.patches)
                kind = Kind() if retyped else self._kind(written.get("apiVersion"), written.get("kind"), where)
                kinds[template.name] = replace(kind, shape=kind.shape or _ANY_OBJECT) if kind.name else kind
        return kinds

    def _required_kind(self, step: Step, plan: Plan, name: str) -> Kind:
        requirement = plan.required[name]
        api_version, kind = (each.value if isinstance(each, Constant) else None for each in requirement.texts.items[:2])
        return self._kind(api_version, kind, step.document.at("input", *requirement.place))

    def _kind(self, api_version: Json, name: Json, where: Document) -> Kind:
        if type(api_version) is not str or type(name) is not str:
            return Kind()
        schema = self._schemas.of(api_version, name)
        versions = self._schemas.versions(group_of(api_version), name)
        if versions and (version := api_version.rpartition("/")[2]) not in versions:
            message = f"{printable(name)} has no version {quote(version)}. It has {name_some(versions)}."
            self._findings.append(Finding(rules.UNKNOWN_VERSION, where.at("apiVersion").location, message))
        return Kind(api_version, name, of_object(schema) if schema else {})
