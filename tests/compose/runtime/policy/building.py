"""Builders for steps of mutations, and for paused XRs."""

from tests.compose.harness import OURS, composite, obj, run

PAUSED = "patchwork.fn.crossplane.io/paused"
PAUSED_XR = composite(annotations={PAUSED: "true"})


def mutation(path="spec.region", value="eu", **fields):
    return {"fieldPath": path, "value": value, **fields}


def policy(*mutations, **options):
    """Run a step of mutations alone. `desired` is what the steps before it made."""
    return run(header=OURS, mutations=list(mutations), **options)


def on_spec(spec, *mutations, **options):
    """As `policy`, on one Bucket with that spec."""
    return policy(*mutations, desired={"bucket": obj(spec=spec)}, **options)


def paused(desired, on_conflict="Fail", xr=PAUSED_XR, **options):
    return run(header=OURS, pause={"onConflict": on_conflict}, xr=xr, desired=desired, **options)


def annotated(resource, annotations):
    return resource | {"metadata": {"annotations": annotations}}
