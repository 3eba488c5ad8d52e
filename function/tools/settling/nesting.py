"""Finds the Composition and the XRD of a composed resource that is itself an XR."""

from collections.abc import Sequence
from dataclasses import replace

from function.tools.files.documents import Document
from function.tools.files.kinds import is_composition
from function.tools.pipeline.composition import load_composition
from function.tools.pipeline.inputs import compositions_for
from function.tools.pipeline.objects.xrd import is_xrd, load_xrd
from function.tools.pipeline.runner import Pipeline
from function.tools.report.problems import UnusableError
from function.tools.schemas.gathering import gather
from function.tools.settling.settler import Settler


def with_nested(settler: Settler, paths: Sequence[str]) -> Settler:
    """One that also settles the nested XRs whose Compositions are at the paths."""
    if not paths:
        return settler
    found = gather(paths, lambda each: is_composition(each) or is_xrd(each), "Pass what `helm template` prints.")
    if found.problems:
        raise UnusableError(*found.problems)
    documents = [each for documents in found.documents.values() for each in documents]
    compositions, xrds = list(filter(is_composition, documents)), [load_xrd(each) for each in documents if is_xrd(each)]
    for xrd in xrds:
        settler.schemas.add(xrd.document)
    built: dict[int, Settler] = {}

    def for_nested(xr: Document) -> Settler | None:
        if not (fitting := compositions_for(xr, compositions, xrds)):
            return None
        if id(fitting[0]) not in built:
            xrd = next((each for each in xrds if each.defines(xr)), None)
            outer = settler.pipeline
            pipeline = Pipeline(load_composition(fitting[0]), xrd=xrd, functions=outer.functions, cluster=outer.cluster)
            built[id(fitting[0])] = replace(settler, pipeline=pipeline, quick=None, for_nested=for_nested)
        return built[id(fitting[0])]

    return replace(settler, for_nested=for_nested)
