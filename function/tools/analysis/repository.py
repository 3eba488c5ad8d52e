"""What the other manifests among the files say: which Functions are installed, and what Crossplane is granted."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from function.tools.files.documents import Document
from function.tools.legacy.draft import maps
from function.tools.pipeline.remote.runtimes import RUNTIME

PUBLISHERS = ("crossplane-contrib", "upbound")
"""Who publishes the functions that Patchwork replaces. Anyone else's package may be a fork."""
AGGREGATE = "rbac.crossplane.io/aggregate-to-crossplane"

_FUNCTION = ("pkg.crossplane.io", "Function")
_INSTALLED_CONFIGURATION = ("pkg.crossplane.io", "Configuration")
_PROJECT = ("meta.dev.upbound.io", "Project")
_WITH_DEPENDENCIES = (("meta.pkg.crossplane.io", "Configuration"), _PROJECT, ("dev.crossplane.io", "Project"))
_ROLE = ("rbac.authorization.k8s.io", "ClusterRole")


def is_repository_manifest(document: Document) -> bool:
    return (document.group, document.kind) in (_FUNCTION, _INSTALLED_CONFIGURATION, _ROLE, *_WITH_DEPENDENCIES)


def package_name(package: str) -> tuple[str, str]:
    """Its publisher and its name."""
    path, _, name = package.partition("@")[0].rpartition("/")
    return path.rpartition("/")[2], name.partition(":")[0]


@dataclass
class Repository:
    packages: dict[str, set[str]] = field(default_factory=dict)
    """By the name of a Function. Folders may disagree, and a package that is not what runs is empty."""
    lists_functions: bool = False
    """Whether there are Function manifests, and none that could not be read."""
    prefixes: tuple[str, ...] = ()
    """Of the names that a project gives to the functions that it embeds."""
    installs_configurations: bool = False
    grants: list[Document] = field(default_factory=list)
    """The rules of the ClusterRoles that aggregate to Crossplane's."""
    ungranted: set[tuple[str, str]] = field(default_factory=set)
    """Each apiVersion and kind in use that Crossplane may lack the rights to. Checking fills it."""

    @classmethod
    def of(cls, documents: Iterable[Document], *, complete: bool = True) -> "Repository":
        found = cls()
        for document in documents:
            spec, kind = document.at("spec"), (document.group, document.kind)
            if kind == _FUNCTION and (name := _text(document.at("metadata", "name"))):
                in_development = document.at("metadata", "annotations", RUNTIME).value == "Development"
                found.packages.setdefault(name, set()).add("" if in_development else _text(spec.at("package")))
                found.lists_functions = True
            elif kind in _WITH_DEPENDENCIES:
                found._add_dependencies(spec)
            elif kind == _ROLE and document.at("metadata", "labels", AGGREGATE).value == "true":
                found.grants += maps(document.at("rules"))
            found.installs_configurations |= kind == _INSTALLED_CONFIGURATION
        found.lists_functions &= complete and not any(map(_is_placeholder, found.packages))
        return found

    def lacks(self, function: str) -> bool:
        if not self.lists_functions or function in self.packages or _is_placeholder(function):
            return False
        # A Configuration brings functions that no file names. Their names start with their publisher.
        may_be_dependency = self.installs_configurations and "-function-" in function
        return not may_be_dependency and not function.startswith(self.prefixes)

    def upstream(self, function: str) -> str:
        """The name of the published package that surely answers to this name, if any."""
        packages = set(map(package_name, self.packages.get(function, ())))
        names = {name if publisher in PUBLISHERS else "" for publisher, name in packages}
        return names.pop() if len(names) == 1 else ""

    def _add_dependencies(self, spec: Document) -> None:
        for each in maps(spec.at("dependsOn")):
            self.installs_configurations |= each.kind == "Configuration" or "configuration" in each.value
            if package := _text(each.at("package" if each.kind == "Function" else "function")):
                self.packages.setdefault(_installed_as(package), set()).add(package)
        if repository := _text(spec.at("repository")):
            self.prefixes += (_installed_as(repository),)


def _installed_as(package: str) -> str:
    """The name that Crossplane gives a dependency: its path in the registry, as a DNS label."""
    host, _, path = package.partition("/")
    path = re.split("[:@]", path if "." in host or ":" in host else package)[0]
    return re.sub("[^a-z0-9-]", "", re.sub("[./]", "-", path[:63])).strip("-")


def _is_placeholder(name: str) -> bool:
    return "{" in name or "$" in name


def _text(part: Document) -> str:
    return part.value if type(part.value) is str else ""
