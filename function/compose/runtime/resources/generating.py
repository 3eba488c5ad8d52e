"""A Secret's generated values. Each is made once, and from then on read from the cluster."""

import base64
import hashlib
from itertools import count

from function.compose.plan.resources import GeneratedKey, Template
from function.compose.runtime.policy.enforcing import make_way
from function.compose.runtime.state import Composed, Run
from function.kube.crossplane import owner_labels
from function.kube.objects import NAME, NAMESPACE
from function.kube.wrapping import inside, wraps
from function.step.notices import Code
from function.step.required import Fetcher, NotFetchedError, Selector
from function.step.trace import Cause
from function.values.document import Readable
from function.values.drawing import draw_text
from function.values.fieldpath import FieldPath
from function.values.hints import quote

_SEED_BYTES = 32


def generate_values(run: Run, fetcher: Fetcher) -> None:
    """Call once the Secrets have their final names."""
    seed = run.host.random_bytes(_SEED_BYTES) if run.generating else b""
    for name, template in run.generating.items():
        if composed := run.composed.get(name):
            try:
                stored = composed.observed or _look_up(run, fetcher, composed)
            except NotFetchedError:
                run.withdraw(name)
                continue
            _fill(run, template, composed, stored, seed)


def _look_up(run: Run, fetcher: Fetcher, composed: Composed) -> Readable | None:
    """An XR that has lost its references, as after a restore, must not overwrite the Secret that it made before."""
    name, namespace = composed.desired.text(NAME), run.xr.text(NAMESPACE) or composed.desired.text(NAMESPACE)
    if not name:
        return None
    if run.is_crossplane_2():
        selector = Selector("v1", "Secret", name, None, namespace)
    else:
        # Crossplane 1 would ask for the name with no namespace, which fails the whole reconcile.
        selector = Selector("v1", "Secret", None, owner_labels(run.xr), namespace)
    return next((each for each in fetcher.fetch("generated-secret", selector) if each.text(NAME) == name), None)


def _fill(run: Run, template: Template, composed: Composed, stored: Readable | None, seed: bytes) -> None:
    desired = composed.desired
    is_wrapped = stored is not None and wraps(stored, desired)
    if is_wrapped:
        problem = f"a later step puts resource {quote(composed.name)} in an Object, whose spec anyone can read."
        run.warn(Code.EXPOSED, (*template.place, "generate"), f"{problem} Leave it unwrapped.", composed.name)
    for key in template.generated:
        path = FieldPath.of("data", key.name)
        value = (stored and stored.text(inside(path) if is_wrapped else path)) or _draw(seed, composed.name, key)
        desired.remove(FieldPath.of("stringData", key.name))
        make_way(desired, path)
        desired.set(path, value)
        if run.trace:
            run.trace.wrote(desired, composed.name, Cause.GENERATED, key.place, path)


def _draw(seed: bytes, name: str, key: GeneratedKey) -> str:
    """Each value has a stream of its own, so that in the tools adding one does not change the others."""
    draws = count()

    def random_bytes(size: int) -> bytes:
        return hashlib.shake_256(seed + repr((name, key.name, next(draws))).encode()).digest(size)

    return base64.b64encode(draw_text(random_bytes, key.alphabet, key.length).encode()).decode()
