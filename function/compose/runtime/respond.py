"""The last stage: writing what was rendered into the response, within the size that Crossplane takes."""

from function.compose.runtime.state import Run
from function.kube.crossplane import ENVIRONMENT_KEY
from function.step.notices import FatalError
from function.values.document import Document
from function.values.errors import LimitError, TooLargeError
from function.values.hints import quote
from function.values.limits import RESPONSE_BYTES
from function.values.proto.encode import Encoder

_LARGEST_NAMED = 5
# Past this the response is hopeless, and the rest is not encoded just to rank it.
_GIVE_UP_BYTES = 4 * RESPONSE_BYTES


def _add_resources(run: Run, encoder: Encoder) -> None:
    resources, size = run.response.desired.resources, 0
    for name, composed in run.composed.items():
        try:
            wire = encoder.struct(composed.desired.data)
        except TooLargeError as error:
            raise _too_large(run, {f"resource {quote(name)}": error.size}) from None
        except LimitError as error:
            raise FatalError.at(composed.place, f"resource {quote(name)}: {error}") from None
        entry = resources[name]
        entry.resource = wire
        entry.ready = composed.ready
        size += len(wire)
        if size > _GIVE_UP_BYTES:
            raise _too_large(run, {})


def respond(run: Run, *, with_context: bool = True) -> bytes:
    response, encoder = run.response, Encoder(run.plan.encoded, _GIVE_UP_BYTES)
    _add_resources(run, encoder)
    try:
        response.desired.composite.resource = encoder.struct(run.desired_xr.data)
        if isinstance(run.environment, Document):
            run.context.fields[ENVIRONMENT_KEY].struct_value = encoder.struct(run.environment.data)
    except TooLargeError as error:
        raise _too_large(run, {"the XR or the environment": error.size}) from None
    if with_context:
        response.context = run.context.SerializeToString()
    run.add_results()
    whole: bytes = response.SerializeToString()
    if len(whole) > RESPONSE_BYTES:
        raise _too_large(run, {})
    return whole


def respond_switched_off(run: Run, *, with_context: bool) -> bytes:
    """The response of a step that renders nothing, though it may keep protected resources."""
    _add_resources(run, Encoder(run.plan.encoded, _GIVE_UP_BYTES))
    if with_context and run.context.fields:
        run.response.context = run.context.SerializeToString()
    run.add_results()
    whole: bytes = run.response.SerializeToString()
    return whole


def _too_large(run: Run, unfinished: dict[str, int]) -> FatalError:
    desired = run.response.desired
    sizes = {f"resource {quote(name)}": each.ByteSize() for name, each in desired.resources.items()}
    sizes |= {"the XR": desired.composite.ByteSize(), "the context": run.context.ByteSize()} | unfinished
    if told := sum(each.ByteSize() for each in (*run.response.results, *run.response.conditions)):
        sizes["warnings and conditions"] = told
    largest = sorted(sizes, key=lambda part: (-sizes[part], part))[:_LARGEST_NAMED]
    return FatalError(
        ("resources",),
        f"the response would take at least {sum(sizes.values()):,} bytes, and Crossplane's limit is 4 MiB. "
        f"The largest parts: {', '.join(f'{part} ({sizes[part]:,} bytes)' for part in largest)}. "
        "Make them smaller, or move some to a nested XR.",
    )
