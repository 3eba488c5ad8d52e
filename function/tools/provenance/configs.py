"""Says which EnvironmentConfig gave each value, in a step of function-environment-configs."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from crossplane.function.proto.v1 import run_function_pb2 as fnv1

from function.environment_configs.compile import Plan
from function.kube.objects import NAME
from function.step.envelope import parse_request
from function.step.environment import ConfigSource, choose, merge_configs, requirement_name
from function.step.notices import FatalError
from function.step.required import Selector
from function.step.state import StepRun
from function.tools.files.documents import Document
from function.tools.pipeline.composition import Step
from function.tools.pipeline.objects.cluster import Cluster, as_stored
from function.tools.provenance.ledger import Ledger, leaves
from function.tools.provenance.model import CONFIG, GIVEN, Origin, Path
from function.values import Json
from function.values.hints import quote
from function.values.merge import overlay
from function.values.proto.wire import WireDocument


def record_configs(
    ledger: Ledger, step: Step, plan: Plan, asked: fnv1.Requirements, cluster: Cluster, after: dict[str, Json]
) -> None:
    """`after` is the environment that the step left."""
    configs = list(_merged(plan, asked, cluster))
    defaults = dict(leaves(plan.defaults))

    def underneath(leaf: Path) -> Origin:
        if leaf in defaults and defaults[leaf] == values.get(leaf):
            location = step.document.at("input", "spec", "defaultData", *leaf).location
            return Origin("default", step.name, location, "the step's defaultData")
        return Origin(GIVEN, detail="from the context or an earlier step")

    # What the configs wrote over is known only if the ledger has it.
    loaded = {leaf for _, _, data in configs for leaf, _ in leaves(data)}
    values = dict(leaves(after))
    environment = overlay(_without(after, loaded, ()), ledger.whole())
    ledger.record(environment, underneath)
    for source, config, data in configs:
        environment = overlay(environment, data)
        ledger.record(environment, partial(_origin, step, source, config), dict(leaves(data)).__contains__)
    ledger.record(after, underneath)


def _origin(step: Step, source: ConfigSource, config: Document, leaf: Path) -> Origin:
    location = config.at("data", *leaf[len(source.target.segments) :]).location
    return Origin(CONFIG, step.name, location, quote(config.at("metadata", "name").value))


def _without(value: dict[str, Json], paths: set[Path], path: Path) -> dict[str, Json]:
    return {
        key: _without(each, paths, (*path, key)) if isinstance(each, dict) else each
        for key, each in value.items()
        if isinstance(each, dict) or not any(leaf in paths for leaf, _ in leaves(each, (*path, key)))
    }


def _merged(plan: Plan, asked: fnv1.Requirements, cluster: Cluster) -> Iterator[tuple[ConfigSource, Document, Json]]:
    """Each config in the order of merging, with its data where that goes."""
    selectors = {**asked.extra_resources, **asked.resources}
    for source in plan.sources or ():
        selector = selectors.get(requirement_name(source.index))
        found = {each.required("metadata", "name"): each for each in cluster.find(selector)} if selector else {}
        wires = [WireDocument(as_stored(each).SerializeToString()) for each in found.values()]
        configs = replace(source.configs, order=NAME) if len(wires) == 1 else source.configs
        # Another version of the function, in a container, may have accepted more.
        with suppress(FatalError):
            for wire in choose(StepRun(parse_request(b"")), configs, Selector("", "", ""), wires):
                yield configs, found[wire.text(NAME)], merge_configs({}, configs, [wire])
