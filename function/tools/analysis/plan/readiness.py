"""Checking whether a resource can become ready."""

from function.compose.plan.plan import Plan
from function.compose.plan.resources import Template
from function.kube.health import has_health_rule
from function.kube.objects import group_of
from function.tools.analysis import rules
from function.tools.analysis.context import Kind, StepCheck
from function.tools.schemas.shapes import NoSuchPath, follow
from function.values.hints import printable, quote

_WHEN_HEALTHY = "Under Patchwork's header it is ready when it is healthy."
# Built-in and Crossplane kinds that never get a Ready condition, by API group. None stands for all of a group's.
_NEVER_READY: dict[str, tuple[str, ...] | None] = {
    "": (
        *("ConfigMap", "Secret", "Namespace", "ServiceAccount", "Service", "PersistentVolumeClaim"),
        *("PersistentVolume", "ResourceQuota", "LimitRange"),
    ),
    "apiextensions.crossplane.io": ("EnvironmentConfig", "Composition", "CompositeResourceDefinition"),
    **dict.fromkeys(("apps", "batch", "autoscaling", "policy", "networking.k8s.io", "rbac.authorization.k8s.io")),
    **dict.fromkeys(("storage.k8s.io", "apiextensions.k8s.io")),
}


def check_readiness(check: StepCheck, template: Template, plans: list[Plan], *, auto_ready: bool) -> None:
    """`plans` are this step's and our later ones, and `auto_ready` says that an auto-ready step follows."""
    kind = check.kind_of(template.name)
    if not template.defines or not _lacks_ready_condition(kind):
        return
    judges = [(plan, each) for plan in plans for each in plan.templates if each.name == template.name]
    if any(each.readiness_checks for _, each in judges):
        return
    advice = 'Add "readinessChecks: [{type: None}]", or a real check.'
    subject = f"{printable(kind.name)} has no Ready condition, so {quote(template.name)}"
    if not has_health_rule(kind.api_version, kind.name):
        check.report(rules.NEVER_READY, template.place, f"{subject} keeps the XR unready. {advice}")
    elif not check.plan.knows_built_in_kinds and _is_awaited(check.plan, template):
        message = f"{subject} holds back what depends on it for ever. {advice} {_WHEN_HEALTHY}"
        check.report(rules.NEVER_READY, template.place, message)
    elif not auto_ready and not any(plan.knows_built_in_kinds for plan, _ in judges):
        check.report(rules.NEVER_READY, template.place, f"{subject} keeps the XR unready. {advice} {_WHEN_HEALTHY}")


def note_built_in_kind(check: StepCheck, template: Template) -> None:
    kind = check.kind_of(template.name)
    by_condition = template.defines and not template.readiness_checks and not check.plan.knows_built_in_kinds
    if by_condition and has_health_rule(kind.api_version, kind.name):
        message = f"this {printable(kind.name)} is ready only with a Ready condition. {_WHEN_HEALTHY}"
        check.report(rules.HEADER_DIFFERENCE, template.place, message)


def _is_awaited(plan: Plan, template: Template) -> bool:
    return any(template.name in each.depends_on for each in plan.templates)


def _lacks_ready_condition(kind: Kind) -> bool:
    group = group_of(kind.api_version)
    if group in _NEVER_READY and kind.api_version:
        kinds = _NEVER_READY[group]
        return kinds is None or kind.name in kinds
    if kind.name.endswith("ProviderConfig") and group.endswith((".crossplane.io", ".upbound.io")):
        return True
    return isinstance(follow(kind.shape, ("status", "conditions")), NoSuchPath)
