"""Checking one Composition: each of our steps is compiled as the server would, and its Plan is walked."""

from dataclasses import replace

from function.compose.compile import compile_input
from function.compose.errors import placed
from function.compose.nodes import Constant
from function.compose.objects import group_of
from function.compose.plan import Mutation, Plan
from function.tools.check import rules
from function.tools.check.context import Kind, StepCheck
from function.tools.check.expressions import check_expressions, check_types
from function.tools.check.patches import check_patches
from function.tools.check.resources import check_object, check_observations, check_readiness, may_match, written_object
from function.tools.check.schemas import Schemas
from function.tools.check.shapes import Shape, of_object
from function.tools.check.values import misfits, outline
from function.tools.files.documents import Document
from function.tools.findings import Finding, Rule
from function.tools.migrate.convert import as_pipeline, is_legacy
from function.tools.pipeline.composition import Composition, Step, load_composition
from function.tools.pipeline.functions import Functions
from function.tools.problems import Problem, UnusableError
from function.values import Json
from function.values.errors import LimitError
from function.values.fieldpath import FieldPath
from function.values.hints import name_some, printable, quote
from function.values.structs import to_struct
from function.values.work import Budget

# Crossplane 1 gave an XR's spec these too.
_FORMER_FIELDS: Shape = {"environmentConfigRefs": {}, "publishConnectionDetailsTo": {}}


def check_composition(document: Document, schemas: Schemas | None = None) -> list[Finding]:
    """Every finding, in the order of the file."""
    findings: list[Finding] = []
    legacy = is_legacy(document)
    try:
        if legacy:
            document, notes = as_pipeline(document)
            findings += [_finding(rules.LEGACY_DIFFERENCE, note, document) for note in notes]
        _Checker(load_composition(document), schemas or Schemas(), findings).check()
    except UnusableError as error:
        findings += [_finding(rules.INVALID_INPUT, problem, document) for problem in error.problems]
    if legacy:
        findings = [each for each in findings if not _is_legacy_write(each)]
    return sorted(dict.fromkeys(findings), key=lambda each: (each.location.line or 0, each.location.column or 0))


def _is_legacy_write(finding: Finding) -> bool:
    """A legacy Composition can write an XR's metadata and spec. Migrating it says that a pipeline cannot."""
    return finding.rule is rules.WRITE_OUTSIDE_STATUS


def _finding(rule: Rule, problem: Problem, document: Document) -> Finding:
    return Finding(rule, problem.location or document.location, problem.message)


class _Checker:
    def __init__(self, composition: Composition, schemas: Schemas, findings: list[Finding]) -> None:
        self._composition = composition
        self._schemas = schemas
        self._findings = findings

    def check(self) -> None:
        functions, steps = Functions(), self._composition.steps
        plans = [self._compile(step) if functions.is_ours(step) else None for step in steps]
        xr = self._xr()
        kinds: dict[str, Kind] = {}
        for position, (step, plan) in enumerate(zip(steps, plans, strict=True)):
            if plan is None:
                continue
            kinds = kinds | self._kinds(step, plan)
            required = {name: self._required_kind(step, plan, name) for name in plan.required}
            check = StepCheck(step.document.at("input"), plan, xr, kinds, required, self._findings)
            foreign = [each for each, other in zip(steps[position:], plans[position:], strict=True) if other is None]
            _check_step(
                check,
                [each for each in plans[position:] if each],
                all_known=all(map(functions.is_auto_ready, foreign)),
                auto_ready=bool(foreign),
            )

    def _compile(self, step: Step) -> Plan | None:
        written = step.document.at("input")
        try:
            with Budget():
                plan = compile_input(step.input or to_struct({}))
        except LimitError as error:
            self._findings.append(Finding(rules.INVALID_INPUT, written.location, str(error)))
            return None
        for mistake in plan.mistakes:
            rule = rules.LATENT_ERROR if mistake.deferred else rules.INVALID_INPUT
            self._findings.append(
                Finding(rule, written.at(*mistake.place).location, placed(mistake.place[-1:], mistake.message))
            )
        for warning in plan.warnings:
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
                kinds[template.name] = (
                    Kind() if retyped else self._kind(written.get("apiVersion"), written.get("kind"), where)
                )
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
        return Kind(api_version, name, of_object(schema))


def _check_step(check: StepCheck, plans: list[Plan], *, all_known: bool, auto_ready: bool) -> None:
    plan = check.plan
    # A field that did not compile is missing from the Plan, and may be the one that sets or uses something.
    sound = not any(each.mistakes for each in plans)
    check_patches(check, plan.environment_patches, Kind())
    check_patches(check, plan.connection_secret.patches, Kind())
    check_expressions(check)
    for template in plan.templates:
        kind = check.kind_of(template.name)
        check_patches(check, template.patches, kind)
        check_object(check, template, plans if sound else [plan], all_known=all_known and sound)
        check_observations(check, template)
        if template.body is not None:
            check_types(check, template.body, kind, ())
        if all_known and sound:
            check_readiness(check, template, plans, auto_ready=auto_ready)
        if not (plan.corrected or template.defines or template.readiness_checks):
            message = "this forgets the readiness that an earlier step set. Under Patchwork's header it is kept."
            check.report(rules.HEADER_DIFFERENCE, template.place, message)
    for source in plan.config_sources:
        for label in source.labels:
            if isinstance(label.value, FieldPath):
                check.follow(check.xr, label.value.segments, (*label.place, "valueFromFieldPath"))
    for mutation in plan.mutations if sound else ():
        _check_mutation(check, mutation)
    _check_status(check)
    _check_patch_sets(check)


def _check_mutation(check: StepCheck, mutation: Mutation) -> None:
    for name, kind in check.kinds.items():
        template = check.plan.by_name.get(name)
        in_scope = template is not None or not mutation.step_only
        if in_scope and may_match(mutation, kind) and (mutation.name(name) or mutation.name(f"{name}-")):
            target = check.follow(kind, mutation.path.segments, (*mutation.place, "fieldPath"), wildcards=True)
            for _, reason in misfits(target, outline(mutation.value), mutation.path.segments):
                check.report(
                    rules.TYPE_MISMATCH, (*mutation.place, "value"), f"{printable(kind.name)} refuses this: {reason}"
                )


def _check_status(check: StepCheck) -> None:
    if check.plan.status is None:
        return
    check_types(check, check.plan.status, check.xr, ("status",))
    for at, reason in misfits(check.xr.shape, {"status": outline(check.plan.status)}):
        check.report(rules.DROPPED_WRITE, at, f"{printable(check.xr.name)} cannot keep this: {reason}")


def _check_patch_sets(check: StepCheck) -> None:
    for each in check.plan.patch_sets:
        if not each.used:
            message = f"no resource uses the patch set {quote(each.name)}. Name it in a PatchSet patch, or remove it."
            check.report(rules.UNUSED_PATCH_SET, (*each.place, "name"), message)
            check_patches(check, each.patches, Kind())
