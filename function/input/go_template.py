"""The input of a `GoTemplate` step: function-go-templating's, with `guards`."""

from function.input.model import Model, field, items
from function.input.resources import GUARD_LEVELS
from function.values import Json

SOURCES = ("Inline", "FileSystem", "Environment")


class Inline(Model):
    template: str = field("The template.", "")
    templates: list[str | None] = items("Unless there is a `template`: several, joined by `---` lines.")


class FileSystem(Model):
    dir_path: str = field("A folder below the server's `--templates-dir`.", "")


class Environment(Model):
    key: str = field("The key of the environment that holds the template.", "")


class Delimiters(Model):
    left: str | None = field("In place of `{{`. It counts only if `right` is given too.")
    right: str | None = field("In place of `}}`.")


class Guards(Model):
    kind_change: str = field("When a resource's kind is not that of the live object.", "Fail", choices=GUARD_LEVELS)
    external_name_change: str = field(
        "When a resource's external name is not that of the live object.", "Ignore", choices=GUARD_LEVELS
    )


class GoTemplate(Model):
    api_version: str = field("`gotemplating.fn.crossplane.io/v1beta1`.", "")
    kind: str = field("`GoTemplate`.", "")
    metadata: dict[str, Json] | None = field("Not used.")
    source: str = field("Where the template is.", "", choices=SOURCES)
    inline: Inline = field("For the source Inline.", Inline())
    file_system: FileSystem = field("For the source FileSystem.", FileSystem())
    environment: Environment = field("For the source Environment.", Environment())
    delims: Delimiters | None = field("What opens and closes an action.")
    options: list[str | None] | None = field("Such as `missingkey=error`. They replace the server's defaults.")
    ttl: str = field(
        "The longest time until the next reconcile, such as `5m`, and how long Crossplane may cache the response.", ""
    )
    guards: Guards = field("What to do about a change that would lose a live object.", Guards())
