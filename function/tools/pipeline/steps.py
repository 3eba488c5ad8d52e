"""Runs one step, calling its function again until it has the resources and schemas that it asks for."""

from crossplane.function.proto.v1 import run_function_pb2 as fnv1
from google.protobuf.struct_pb2 import Struct

from function.step.notices import Notice, placed
from function.tools.pipeline.composition import Step
from function.tools.pipeline.functions import Answer, Function
from function.tools.pipeline.objects.cluster import Cluster
from function.tools.report.problems import FatalError, Problem
from function.values.hints import quote

MAX_CALLS = 6

_CAPABILITIES = (
    fnv1.CAPABILITY_CAPABILITIES,
    fnv1.CAPABILITY_REQUIRED_RESOURCES,
    fnv1.CAPABILITY_CREDENTIALS,
    fnv1.CAPABILITY_CONDITIONS,
    fnv1.CAPABILITY_REQUIRED_SCHEMAS,
)


def run_step(
    step: Step,
    function: Function,
    cluster: Cluster,
    observed: fnv1.State,
    earlier: fnv1.RunFunctionResponse,
    reconcile: int,
) -> Answer:
    """The answer that Crossplane would keep, which may be a fatal one."""
    request = fnv1.RunFunctionRequest(
        meta=fnv1.RequestMeta(capabilities=_CAPABILITIES),
        credentials=_credentials(step, cluster),
    )
    # The constructor would serialise each part and parse it again.
    request.observed.CopyFrom(observed)
    request.desired.CopyFrom(earlier.desired)
    request.context.CopyFrom(earlier.context)
    if step.input is not None:
        request.input.CopyFrom(step.input)
    asked = fnv1.Requirements()
    _supply(request, step, asked, cluster)
    for _ in range(MAX_CALLS):
        answer = function(request, reconcile)
        if answer.response.requirements == asked or is_fatal(answer):
            return answer
        asked = answer.response.requirements
        request = _with_context(request, answer.response.context)
        _supply(request, step, asked, cluster)
    message = f"step {quote(step.name)} still asks for other resources after {MAX_CALLS} calls, where Crossplane stops"
    raise FatalError(Problem(step.document.location, message))


def is_fatal(answer: Answer) -> bool:
    return any(result.severity == fnv1.SEVERITY_FATAL for result in answer.response.results)


def problems_of(step: Step, answer: Answer) -> list[Problem]:
    """A step's warnings and errors, each at its place in the Composition."""
    if answer.notices:
        said = [
            (each.severity, step.locate(each.place, each.offset), without_line(step, each)) for each in answer.notices
        ]
    else:
        prefix = f"step {quote(step.name)}: "
        said = [(each.severity, step.document.location, prefix + each.message) for each in answer.response.results]
    problems = [
        Problem(location, message, "error" if severity == fnv1.SEVERITY_FATAL else "warning")
        for severity, location, message in said
        if severity != fnv1.SEVERITY_NORMAL
    ]
    return sorted(problems, key=lambda problem: (problem.location and problem.location.line) or 0)


def without_line(step: Step, notice: Notice) -> str:
    if notice.offset is None:
        return notice.message
    start = placed(notice.place, step.position_prefix(notice.place, notice.offset))
    return placed(notice.place, notice.message[len(start) :]) if notice.message.startswith(start) else notice.message


def _with_context(request: fnv1.RunFunctionRequest, context: Struct) -> fnv1.RunFunctionRequest:
    following = fnv1.RunFunctionRequest()
    following.CopyFrom(request)
    following.context.CopyFrom(context)
    return following


def _supply(request: fnv1.RunFunctionRequest, step: Step, asked: fnv1.Requirements, cluster: Cluster) -> None:
    request.required_resources.clear()
    request.extra_resources.clear()
    request.required_schemas.clear()
    for name, selector in {**step.required_resources, **asked.resources}.items():
        request.required_resources[name].CopyFrom(cluster.select(selector))
    for name, selector in asked.extra_resources.items():
        request.extra_resources[name].CopyFrom(cluster.select(selector))
    for name, schema in {**step.required_schemas, **asked.schemas}.items():
        request.required_schemas[name].CopyFrom(cluster.schema(schema))


def _credentials(step: Step, cluster: Cluster) -> dict[str, fnv1.Credentials]:
    credentials = {}
    for name, reference in step.credentials.items():
        data = cluster.secret(reference)
        if data is None:
            secret = f"{reference.at('namespace').text()}/{reference.at('name').text()}"
            raise reference.error(
                f"step {quote(step.name)} needs the Secret {secret}. Pass it with --function-credentials."
            )
        credentials[name] = fnv1.Credentials(credential_data=fnv1.CredentialData(data=data))
    return credentials
