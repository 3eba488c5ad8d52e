"""Finding the template of a run: in the Plan, in the server's files, or in the environment."""

from collections.abc import Callable
from functools import partial

from function.gotemplate.errors import TemplateError
from function.gotemplate.template import Template
from function.kube.crossplane import ENVIRONMENT_KEY
from function.step.kind import Host
from function.step.notices import Code, FatalError, Place, placed
from function.step.state import StepRun
from function.templating.plan import NO_SOURCE, Plan
from function.templating.source import Part, Source
from function.values.cache import Cache
from function.values.errors import BadValueError
from function.values.fieldpath import FieldPath
from function.values.hints import quote
from function.values.limits import MIB
from function.values.proto.wire import WireDocument
from function.values.work import Budget, spend_on_text

_remembered: Cache[Template] = Cache(16 * MIB)


def load(plan: Plan, run: StepRun, host: Host) -> tuple[Source, Template]:
    if plan.source and plan.template:
        return plan.source, plan.template
    source = Source(_from_environment(plan, run) if plan.input.source == "Environment" else _files(plan, host))
    spend_on_text(len(source.text))
    try:
        return source, _compiled(source.text, *plan.delimiters)
    except TemplateError as error:
        raise source.position(error.offset).fatal(run.secrets().show(str(error), text=str)) from None


def _compiled(text: str, left: str, right: str) -> Template:
    template = _remembered.get(key := (text, left, right))
    if template is None:
        # As for an input, compiling has a budget of its own. So a run's work does not depend on what is remembered.
        with Budget() as budget:
            template = Template(text, left, right)
        _remembered.offer(key, template, budget.retained_bytes)
    return template


def _files(plan: Plan, host: Host) -> list[Part]:
    if not plan.input.source:
        if host.read_default_templates is None:
            message = f"invalid input: {placed(NO_SOURCE.place, NO_SOURCE.message)}"
            raise FatalError(NO_SOURCE.place, message, Code.INVALID_INPUT)
        return _read(host.read_default_templates, NO_SOURCE.place, "--default-source")
    if host.read_templates is None:
        message = "source: FileSystem is turned off. Start the server with --templates-dir, or use source: Inline."
        raise FatalError.at(("source",), message)
    folder = plan.input.file_system.dir_path
    return _read(partial(host.read_templates, folder), ("fileSystem", "dirPath"), folder)


def _read(read_files: Callable[[], list[tuple[str, str]]], place: Place, folder: str) -> list[Part]:
    try:
        files = read_files()
    except BadValueError as error:
        raise FatalError.at(place, f"{quote(error.value)} {error.reason}") from None
    # function-go-templating writes a separator after every file, the last too.
    return [*(Part(text, place, name) for name, text in files), Part("", place, folder)]


def _from_environment(plan: Plan, run: StepRun) -> list[Part]:
    place, key = ("environment", "key"), plan.input.environment.key
    text = WireDocument(run.request.context).peek(FieldPath.of(ENVIRONMENT_KEY, key))
    if type(text) is not str:
        raise FatalError.at(place, f"the environment has no string at {quote(key)}. Load it in an earlier step.")
    return [Part(text, place, f"the environment's {key}")]
