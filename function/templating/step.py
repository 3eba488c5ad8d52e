"""The `GoTemplate` kind of step: render, read the documents, guard them, and respond."""

from contextlib import suppress

from function.gotemplate.library.crossplane import EXTRA_RESOURCES_KEY
from function.kube.wrapping import wraps
from function.step.answer import Answer
from function.step.envelope import Request
from function.step.external_name_guard import guard_external_name
from function.step.held_back import is_any_held_back
from function.step.kept import correct_protected
from function.step.kind import Host, StepKind
from function.step.kind_guard import guard_kind
from function.step.notices import FatalError, Place
from function.templating.documents import OutputError, read_documents
from function.templating.loading import load
from function.templating.objects import take
from function.templating.plan import Plan, compile_input
from function.templating.rendering import Rendering
from function.templating.state import TemplateRun
from function.values.document import ABSENT, Document
from function.values.errors import BadValueError, TooLargeError
from function.values.fieldpath import FieldPath
from function.values.go.duration import parse_duration
from function.values.go.strconv import INT64_MAX
from function.values.limits import RESPONSE_BYTES
from function.values.proto.encode import Encoder
from function.values.proto.structs import decode_map
from function.values.proto.wire import parse_shallow

_TTL = FieldPath.of("metadata", "annotations", "gotemplating.fn.crossplane.io/ttl")


def run_step(plan: Plan, request: Request, host: Host) -> Answer:
    run = TemplateRun(request)
    options = host.default_options if plan.input.options is None else plan.input.options
    run.rendering = Rendering(*load(plan, run, host), [each for each in options if each], run, host)
    _clear_what_is_not_passed_on(run)
    _read_output(run)
    _guard(plan, run)
    _set_ttl(plan, run, host)
    return Answer(_respond(run), run.notices, run=run if host.tracing else None)


def _clear_what_is_not_passed_on(run: TemplateRun) -> None:
    """function-go-templating drops these, and switching to Patchwork must change nothing."""
    desired = run.response.desired
    if not is_any_held_back(run):
        desired.composite.ClearField("ready")
    desired.composite.resource = desired.composite.resource
    for entry in desired.resources.values():
        entry.ClearField("connection_details")
        entry.resource = entry.resource


def _read_output(run: TemplateRun) -> None:
    try:
        run.documents.extend(read_documents(run.rendering.output))
    except OutputError as error:
        message = run.secrets().show(str(error), derived=True, text=str) if error.may_quote else str(error)
        raise run.rendering.position_of(error.offset).fatal(f"in what this writes: {message}") from None
    for document in run.documents:
        try:
            take(run, document)
        except BadValueError as error:
            raise run.rendering.position_of(document.first_line).fatal(f"this document {error.reason}") from None


def _guard(plan: Plan, run: TemplateRun) -> None:
    guards, parts = plan.input.guards, run.rendering.source.parts
    place: Place = parts[0].place if len(parts) == 1 or parts[0].origin else parts[0].place[:-1]
    for name, composed in run.composed.items():
        if (observed := run.observed(name)) is None:
            continue
        desired = Document(composed.document.value)
        try:
            if not wraps(observed, desired):
                guard_kind(run, guards.kind_change, name, desired, place)
            guard_external_name(run, guards.external_name_change, name, desired, place)
        except FatalError as error:
            position = run.rendering.position_of(composed.document.first_line)
            raise FatalError(position.place, str(error), error.code, name, position.offset) from None


def _set_ttl(plan: Plan, run: TemplateRun, host: Host) -> None:
    """A bad duration is ignored in the input, and means 0 in the XR's annotation."""
    annotated = run.xr.peek(_TTL)
    if annotated is not ABSENT and all(type(each) is str for each in run.xr.peek(_TTL.parent).values()):
        run.response.meta.ttl.FromNanoseconds(_nanoseconds(annotated) or 0)
    elif plan.input.ttl and (ttl := _nanoseconds(plan.input.ttl)) is not None:
        run.response.meta.ttl.FromNanoseconds(ttl)
    elif host.ttl is not None:
        run.response.meta.ttl.FromNanoseconds(host.ttl)


def _nanoseconds(duration: str) -> int | None:
    with suppress(BadValueError):
        if abs(nanoseconds := parse_duration(duration)) <= INT64_MAX:
            return nanoseconds
    return None


def _required_in_context(run: TemplateRun) -> None:
    """Later steps find what Crossplane fetched for this one in the context, beside what earlier steps left there."""
    for sent in filter(None, (run.request.extra_resources, run.request.required_resources)):
        earlier = run.in_context(EXTRA_RESOURCES_KEY)
        fetched = dict(earlier) if type(earlier) is dict else {}
        for key in sent:
            items = [{"resource": decode_map(each.resource)} for each in sent[key].items]
            fetched[key] = {"items": items} if items else {}
        run.context_changes[EXTRA_RESOURCES_KEY] = fetched


def _respond(run: TemplateRun) -> bytes:
    response, encoder = run.response, Encoder(limit=RESPONSE_BYTES)
    _required_in_context(run)
    try:
        for name, composed in run.composed.items():
            entry = response.desired.resources[name]
            entry.resource, entry.ready = encoder.struct(composed.document.value), composed.ready
        if run.desired_xr is not None:
            response.desired.composite.resource = encoder.struct(run.desired_xr)
        if run.context_changes:
            # In protobuf, the last entry for a key is the one that counts.
            response.context = parse_shallow(response.context + encoder.struct(run.context_changes)).SerializeToString()
        correct_protected(response, run.composed)
        run.add_results()
        wire: bytes = response.SerializeToString()
        if len(wire) > RESPONSE_BYTES:
            raise TooLargeError(len(wire))
    except TooLargeError as error:
        message = f"the response would take at least {error.size:,} bytes, and Crossplane's limit is 4 MiB."
        raise FatalError((), f"{message} Make the resources smaller, or move some to a nested XR.") from None
    return wire


KIND = StepKind(compile_input, run_step)
