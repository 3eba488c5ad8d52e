"""Compiling patches."""

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from function.compose.compiler.context import Compiler, Failure
from function.compose.compiler.expressions import compile_condition, compile_expression
from function.compose.compiler.transforms.chain import compile_transforms
from function.compose.compiler.transforms.strings import compile_format
from function.compose.plan.expressions import Expression
from function.compose.plan.patches import Operation, Patch, Step, WhenAbsent
from function.input import patches as model
from function.step.notices import Place
from function.step.trace import Side
from function.values import limits
from function.values.fieldpath import ROOT, WILDCARD, FieldPath
from function.values.merge import Merge
from function.values.work import spend

Directions: TypeAlias = Mapping[str, tuple[Side, Side]]
"""The source and target of each patch type that a list of patches allows."""

IN_RESOURCE: Directions = {
    "FromCompositeFieldPath": (Side.XR, Side.RESOURCE),
    "CombineFromComposite": (Side.XR, Side.RESOURCE),
    "ToCompositeFieldPath": (Side.RESOURCE, Side.XR),
    "CombineToComposite": (Side.RESOURCE, Side.XR),
    "FromEnvironmentFieldPath": (Side.ENVIRONMENT, Side.RESOURCE),
    "CombineFromEnvironment": (Side.ENVIRONMENT, Side.RESOURCE),
    "ToEnvironmentFieldPath": (Side.RESOURCE, Side.ENVIRONMENT),
    "CombineToEnvironment": (Side.RESOURCE, Side.ENVIRONMENT),
    "FromExpression": (Side.XR, Side.RESOURCE),
}
IN_ENVIRONMENT: Directions = {
    name: (Side.XR, Side.ENVIRONMENT)
    if "FromComposite" in name or "ToEnvironment" in name
    else (Side.ENVIRONMENT, Side.XR)
    for name in model.PATCH_TYPES
}
IN_SECRET: Directions = {name: IN_RESOURCE[name] for name in model.SECRET_PATCH_TYPES}

_MERGES = {
    "Replace": None,
    "MergeObjects": Merge(overwrite=False, append=False),
    "MergeObjectsAppendArrays": Merge(overwrite=False, append=True),
    "ForceMergeObjects": Merge(overwrite=True, append=False),
    "ForceMergeObjectsAppendArrays": Merge(overwrite=True, append=True),
    "MergeObject": Merge(overwrite=False, append=False),
    "AppendArray": Merge(overwrite=True, append=True),
}
_TYPE_FIELDS = (("apiVersion",), ("kind",), (WILDCARD,))
_COMPILING_WORK = 20
_DEFAULT_POLICY = model.Policy.model_construct()


def compile_patches(
    compiler: Compiler, place: Place, specs: Sequence[model.Patch], directions: Directions
) -> tuple[Patch, ...]:
    return tuple(compile_patch(compiler, (*place, index), spec, directions) for index, spec in enumerate(specs))


def compile_patch(compiler: Compiler, place: Place, spec: model.Patch, directions: Directions) -> Patch:
    spend(_COMPILING_WORK * (1 + len(spec.transforms)))
    kind = spec.type or model.DEFAULT_PATCH_TYPE
    combines = kind.startswith("Combine")
    if spec.expression is not None and kind != "FromExpression":
        compiler.invalid((*place, "expression"), 'is read only with "type: FromExpression". Write that, or remove it.')
    steps: list[Step] = []
    from_paths: tuple[FieldPath, ...] = ()
    to_path = ROOT
    # Of a Combine patch, function-patch-and-transform validates only `combine` and `toFieldPath`.
    rest = compiler.unvalidated() if combines else compiler
    expression = None
    if kind in directions:
        if kind == "FromExpression":
            expression = _expression(compiler, place, spec)
        else:
            from_paths = (_combined_sources if combines else _single_source)(compiler, place, spec, steps)
        steps += compile_transforms(rest, (*place, "transforms"), spec.transforms)
        to_path = _target(compiler, place, spec, combines or kind == "FromExpression", steps)
    else:
        steps.append(Step(place, _unknown_type(compiler, (*place, "type"), kind, directions)))
    policy = spec.policy or _DEFAULT_POLICY
    merge = _merge(rest, (*place, "policy", "toFieldPath"), policy, steps)
    when_absent = _when_absent(rest, (*place, "policy", "fromFieldPath"), policy, combines, directions)
    source, target = directions.get(kind, (Side.XR, Side.RESOURCE))
    return Patch(
        place=place,
        source=source,
        target=target,
        conditions=tuple(filter(None, [compile_condition(compiler, place, spec.condition)])),
        from_paths=from_paths,
        expression=expression,
        combines=combines or not (from_paths or expression),
        steps=tuple(steps),
        to_path=to_path,
        merge=merge,
        when_absent=when_absent if kind in directions else WhenAbsent.FAIL,
        expands=not combines and "[*]" in _target_text(spec),
        may_match_nothing=compiler.dialect.corrected,
        writes_type=to_path.segments in _TYPE_FIELDS,
    )


def _unknown_type(compiler: Compiler, place: Place, kind: str, directions: Directions) -> Failure:
    if kind == "PatchSet":
        return compiler.refuse(place, "only a resource's patches can name a patch set. Write its patches out here.")
    return compiler.unknown(place, "patch type", kind, [*directions, *(["PatchSet"] if "resources" in place else [])])


def _expression(compiler: Compiler, place: Place, spec: model.Patch) -> Expression | None:
    if spec.expression is None:
        compiler.missing((*place, "expression"), "by a FromExpression patch")
        return None
    return compile_expression(compiler, (*place, "expression"), spec.expression)


def _single_source(compiler: Compiler, place: Place, spec: model.Patch, steps: list[Step]) -> tuple[FieldPath, ...]:
    place = (*place, "fromFieldPath")
    if not spec.from_field_path and compiler.validated:
        compiler.missing(place, f"by a {spec.type or model.DEFAULT_PATCH_TYPE} patch")
    return _sources(compiler, [(place, spec.from_field_path or "")], steps)


def _combined_sources(compiler: Compiler, place: Place, spec: model.Patch, steps: list[Step]) -> tuple[FieldPath, ...]:
    place, combine = (*place, "combine"), spec.combine
    if combine is None:
        steps.append(Step(place, compiler.missing(place, f"by a {spec.type} patch")))
        return ()
    written = [((*place, "variables", i, "fromFieldPath"), v.from_field_path) for i, v in enumerate(combine.variables)]
    if compiler.validated:
        for empty in [at for at, text in written if not text] if written else [(*place, "variables")]:
            compiler.missing(empty)
    paths = _sources(compiler, written, steps)
    operation: Operation
    if combine.strategy not in model.COMBINE_STRATEGIES:
        operation = compiler.unknown((*place, "strategy"), "strategy", combine.strategy, model.COMBINE_STRATEGIES)
    elif combine.string is None:
        operation = compiler.missing((*place, "string"), "by the string strategy")
    else:
        operation = compile_format(compiler, (*place, "string", "fmt"), combine.string.fmt, len(written))
    steps.append(Step(place, operation))
    return paths


def _sources(compiler: Compiler, written: list[tuple[Place, str]], steps: list[Step]) -> tuple[FieldPath, ...]:
    """The paths before the first that does not parse. That one fails the patch once the others have values."""
    paths = []
    for place, text in written:
        path = compiler.path(place, text)
        if not isinstance(path, FieldPath):
            steps.append(Step(place, path))
        elif not steps:
            paths.append(path)
    return tuple(paths)


def _target_text(spec: model.Patch) -> str:
    return (spec.from_field_path if spec.to_field_path is None else spec.to_field_path) or ""


def _target(compiler: Compiler, place: Place, spec: model.Patch, needed: bool, steps: list[Step]) -> FieldPath:
    text = _target_text(spec)
    place = (*place, "fromFieldPath" if spec.to_field_path is None and text else "toFieldPath")
    if needed and not text and compiler.validated:
        compiler.missing(place, f"by a {spec.type} patch")
    elif spec.to_field_path == "":
        # function-patch-and-transform writes nothing, so under its header this is never reached.
        compiler.defer(place, "is empty, so the patch does nothing. Give it a path, or remove the field.")
    path = compiler.path(place, text)
    if isinstance(path, FieldPath):
        index = max((segment for segment in path.segments if isinstance(segment, int)), default=0)
        if index <= limits.LIST_INDEX:
            return path
        path = compiler.defer(place, f"the list index {index} is too large: the limit is {limits.LIST_INDEX:,}.")
    steps.append(Step(place, path))
    return ROOT


def _merge(compiler: Compiler, place: Place, policy: model.Policy, steps: list[Step]) -> Merge | None:
    name, options = policy.to_field_path, policy.merge_options
    if name is None:
        return None if options is None else Merge(overwrite=not options.keep_map_values, append=options.append_slice)
    if name not in _MERGES:
        steps.append(Step(place, compiler.unknown(place, "policy", name, model.TARGET_POLICIES)))
    return _MERGES.get(name)


def _when_absent(
    compiler: Compiler, place: Place, policy: model.Policy, combines: bool, directions: Directions
) -> WhenAbsent:
    name = policy.from_field_path
    if name not in model.SOURCE_POLICIES:
        compiler.unknown(place, "policy", name, model.SOURCE_POLICIES)
    if directions is IN_RESOURCE:
        required = WhenAbsent.WAIT if compiler.dialect.corrected else WhenAbsent.REQUIRE
        return required if name == "Required" else WhenAbsent.SKIP
    # Outside a resource there is nothing to hold back. A Secret must not be left with half of its name.
    optional = name == "Optional" and not (combines and directions is IN_SECRET)
    return WhenAbsent.SKIP if optional else WhenAbsent.FAIL
