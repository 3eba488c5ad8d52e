"""The XRs to compare, each with the live resources that are its own."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from function.kube.crossplane import CLAIM_LABELS, NAME_PREFIX, RESOURCE_NAME
from function.tools.files.documents import Document
from function.tools.pipeline.objects.xrd import Xrd
from function.tools.report.problems import Problem
from function.values import Json

_PAUSED = "crossplane.io/paused"


@dataclass
class Member:
    label: str
    xr: Document
    live: dict[str, Document] = field(default_factory=dict)

    @property
    def machinery(self) -> Document:
        modern = self.xr.at("spec", "crossplane")
        return modern if modern.value else self.xr.at("spec")


def members(documents: Iterable[Document], types: set[tuple[str, str]], xrds: list[Xrd]) -> list[Member]:
    """The XRs and claims of these groups and kinds. An XR that is given stands for its claim."""
    found, claims = [], []
    for document in documents:
        xrd = next((each for each in xrds if each.defines_claim(document)), None)
        if (document.group, xrd.kind if xrd else str(document.kind)) not in types:
            continue
        label = "/".join(filter(None, _place(document)))
        if xrd:
            # A claim's status is a copy of its XR's.
            status = {"status": document.value["status"]} if document.at("status").value else {}
            claims.append(Member(label, _unpaused(replace(document, value=xrd.composite_for(document).value | status))))
        else:
            found.append(Member(label, _unpaused(document)))
    claimed = {_claim(member.xr) for member in found}
    return found + [member for member in claims if _claim(member.xr) not in claimed]


def hand_out(observed: Iterable[Document], fleet: list[Member]) -> list[Problem]:
    """Gives each XR its resources. Returns warnings for those that cannot be placed."""
    index: dict[tuple[object, ...], list[Member]] = {}
    for member in fleet:
        for key in _keys_of_xr(member):
            index.setdefault(key, []).append(member)
    warnings = []
    for document in observed:
        name = document.at("metadata", "annotations", RESOURCE_NAME).text()
        owners = document.at("metadata", "ownerReferences").items()
        controller = next((owner for owner in owners if owner.at("controller").value is True), None)
        keys = _keys_of_resource(document, controller)
        matches = next((index[key] for key in keys if key in index), [])
        if not name:
            # An XR's connection Secret has no name in the pipeline.
            if controller and matches and document.kind != "Secret":
                warnings.append(document.warning(f"this resource is left out: it lacks the annotation {RESOURCE_NAME}"))
            continue
        unmarked = not controller and not document.at("metadata", "labels", NAME_PREFIX).value
        if not matches and unmarked:
            matches = fleet if len(fleet) == 1 else index.get(("in", _place(document)[0]), [])
            matches = matches if len(matches) == 1 else []
            if not matches:
                message = f"this resource is left out: give it an owner reference or the label {NAME_PREFIX}"
                warnings.append(document.warning(message))
        for member in matches:
            member.live[name] = document
            if controller and not member.xr.at("metadata", "uid").value:
                owner = {key: controller.at(key).text() for key in ("name", "uid")}
                member.xr = _with_metadata(member.xr, owner)
    return warnings


def _keys_of_xr(member: Member) -> list[tuple[object, ...]]:
    xr = member.xr
    namespace, name = _place(xr)
    keys: list[tuple[object, ...]] = [("in", namespace), ("label", namespace, name)]
    keys.append(("owner", xr.group, xr.kind, namespace, name))
    if all(claim := _claim(xr)):
        keys += [("claim", xr.kind, *claim), ("claim", None, *claim)]
    for reference in member.machinery.at("resourceRefs").items():
        within = reference.at("namespace").text() or namespace
        keys.append(("reference", reference.group, reference.at("kind").text(), within, reference.at("name").text()))
    return keys


def _keys_of_resource(resource: Document, controller: Document | None) -> list[tuple[object, ...]]:
    """The most reliable first. A nested XR's resources have the topmost XR's labels, so an owner wins over labels."""
    metadata = resource.at("metadata")
    namespace, claim = metadata.at("namespace").text(), _claim(resource)
    if controller:
        kind, name = controller.at("kind").text(), controller.at("name").text()
        return [
            *(("owner", controller.group, kind, within, name) for within in (namespace, "")),
            ("claim", kind, *claim),
        ]
    prefix = metadata.at("labels", NAME_PREFIX).text()
    return [
        ("reference", resource.group, resource.at("kind").text(), namespace, metadata.at("name").text()),
        ("claim", None, *claim),
        *(("label", within, prefix) for within in (namespace, "")),
    ]


def _place(document: Document) -> tuple[str, str]:
    return document.at("metadata", "namespace").text(), document.at("metadata", "name").text()


def _claim(document: Document) -> tuple[str, ...]:
    return tuple(document.at("metadata", "labels", label).text() for label in CLAIM_LABELS)


def _unpaused(xr: Document) -> Document:
    """A paused XR is compared too, since the change applies when it resumes."""
    annotations = xr.at("metadata", "annotations").mapping()
    if _PAUSED not in annotations:
        return xr
    return _with_metadata(xr, {"annotations": {key: value for key, value in annotations.items() if key != _PAUSED}})


def _with_metadata(xr: Document, added: dict[str, Json]) -> Document:
    return replace(xr, value=xr.value | {"metadata": xr.at("metadata").mapping() | added})
