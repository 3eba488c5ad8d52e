"""What one step tells the later ones, through the context: what is kept, and what the environment still lacks."""

from collections.abc import Iterator

from function.compose.runtime.expressions.tracked import WaitError
from function.compose.runtime.state import Kept, KeptBecause, Run
from function.compose.runtime.waiting.report import describe_waits
from function.step.kept import KEPT_KEY, digest_of, is_kept_copy
from function.values import Json, limits
from function.values.fieldpath import FieldPath
from function.values.go.json import whole_as_int
from function.values.proto.encode import Encoder
from function.values.proto.structs import decode_map

_REASONS = {each.value: each for each in KeptBecause}


def take_over(run: Run) -> None:
    """Any step may have written to the context, so what is malformed is passed over."""
    told = decode_map(run.context.fields[KEPT_KEY].struct_value)
    resources, environment = told.get("resources"), told.get("environment")
    for name, entry in resources.items() if type(resources) is dict else ():
        match entry:
            case {"paths": list(paths), "because": str(because), "template": str(template)} if because in _REASONS:
                if name in run.live and _still_kept(run, name, entry.get("digest")):
                    kept = {path.key: path for path in filter(None, map(_path, paths))}
                    run.kept[name] = Kept(kept, _REASONS[because], template)
    for entry in environment if type(environment) is list else ():
        # Crossplane feeds a step its own context when it calls again.
        if type(entry) is dict and entry.get("step") != run.plan.identity and (path := _path(entry.get("path"))):
            run.environment_told.append((path, entry))
            if "for" in entry:
                run.pending_environment.append((path, WaitError(str(entry["for"]))))


def hand_over(run: Run) -> None:
    if not (run.kept or run.unwritten or run.pending_environment or KEPT_KEY in run.context.fields):
        return
    resources = {name: _entry(run, name, kept) for name, kept in sorted(run.kept.items())}
    environment = list(_environment(run))
    if resources or environment:
        waiting = describe_waits(run) if any("digest" in each for each in resources.values()) else ""
        told = {"resources": resources, "environment": environment, "waiting": waiting}
        run.context.fields[KEPT_KEY].struct_value = Encoder().struct({key: told[key] for key in told if told[key]})
    elif KEPT_KEY in run.context.fields:
        del run.context.fields[KEPT_KEY]


def _entry(run: Run, name: str, kept: Kept) -> dict[str, Json]:
    paths = [list(path.segments) for path in kept.paths.values()]
    entry = {"paths": paths, "because": kept.because.value, "template": kept.template}
    if kept.because is KeptBecause.PROTECTED and (composed := run.desired(name)):
        entry["digest"] = digest_of(composed.desired.data)
    return entry


def _environment(run: Run) -> Iterator[dict[str, Json]]:
    inherited = {path.key for path, _ in run.environment_told}
    yield from (entry for _, entry in run.environment_told)
    own: dict[str, tuple[FieldPath, dict[str, Json]]] = {}
    own |= {path.key: (path, {}) for path in run.unwritten.values() if path.key not in inherited}
    waiting = {path.key for path, entry in run.environment_told if "for" in entry}
    own |= {path.key: (path, {"for": str(error)}) for path, error in run.pending_environment if path.key not in waiting}
    for path, awaited in own.values():
        yield {"step": run.plan.identity, "path": list(path.segments), **awaited}


def _still_kept(run: Run, name: str, digest: Json) -> bool:
    """Every protected resource of a later step is kept until that step defines it, and it may be another function."""
    composed = run.desired(name)
    return composed is not None and (digest is None or is_kept_copy(composed.desired, digest))


def _path(segments: Json) -> FieldPath | None:
    if type(segments) is not list or len(segments) > limits.NESTING:
        return None
    segments = whole_as_int(segments)
    return FieldPath.of(*segments) if all(type(each) in (str, int) for each in segments) else None
