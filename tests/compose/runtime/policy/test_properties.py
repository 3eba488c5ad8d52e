"""Mutating twice is mutating once, and resuming undoes pausing."""

from hypothesis import given
from hypothesis import strategies as st

from function.fn import FunctionRunner
from tests.compose.harness import OURS, Outcome, composite, obj, request, template
from tests.compose.runtime.policy.building import PAUSED_XR, annotated, mutation, policy

KEYS = ["a", "b", "c.d"]
POLICIES = st.sampled_from(["Fail", "Override", "Keep"])
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, "", "x"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2),
    max_leaves=5,
)
SPECS = st.dictionaries(st.sampled_from(KEYS), VALUES)
DESIRED = st.dictionaries(st.sampled_from(["one", "two"]), SPECS.map(lambda spec: obj(spec=spec)), min_size=1)
TYPED = [
    obj(spec={"forProvider": {}}),
    obj("Cluster", "cluster.x-k8s.io/v1beta2"),
    obj("Vault", "keyvault.azure.com/v1"),
    annotated(obj("Vault", "keyvault.azure.com/v1"), {"serviceoperator.azure.com/reconcile-policy": "manage"}),
    obj("HelmRelease", "helm.toolkit.fluxcd.io/v2"),
    obj("HelmRelease", "helm.toolkit.fluxcd.io/v2", spec={"suspend": False}),
    obj("ConfigMap", "v1"),
]


def mutations(top, segments, on_conflict):
    paths = st.lists(st.sampled_from(segments), max_size=3).map(lambda s: "spec" + "".join(f"[{k}]" for k in [top, *s]))
    return st.builds(mutation, paths, VALUES.filter(lambda value: value is not None), onConflict=on_conflict)


def assert_twice_is_once(desired, applied):
    once = policy(*applied, desired=desired)
    if once.fatal:
        assert once.fatal.startswith("Incompatible")
        assert once.response.desired == request(desired=desired).desired
    else:
        assert policy(*applied, desired=once.resources).resources == once.resources


@given(DESIRED, st.tuples(*(mutations(top, [*KEYS, 0, 1, "*"], POLICIES) for top in KEYS)))
def test_mutations_of_separate_fields_twice(desired, applied):
    assert_twice_is_once(desired, applied)


@given(DESIRED, st.sampled_from(["Override", "Keep"]), st.data())
def test_overlapping_overrides_or_defaults_twice(desired, on_conflict, data):
    overlapping = st.lists(mutations("a", [*KEYS, 0, 1], st.just(on_conflict)), min_size=2, max_size=4)
    assert_twice_is_once(desired, data.draw(overlapping))


@given(st.lists(st.tuples(st.sampled_from(TYPED), SPECS, st.booleans()), max_size=4))
def test_pausing_then_resuming_gives_the_original_resources(drawn):
    templates, desired = [template(base=TYPED[0])], {}
    for index, (typed, spec, is_ours) in enumerate(drawn):
        resource = typed | {"spec": spec | typed.get("spec", {})}
        if is_ours:
            templates.append(template(name=f"r{index}", base=resource))
        else:
            desired[f"r{index}"] = resource
    # One runner, so that a marker left in the cached Plan would show.
    runner, step = FunctionRunner(), {"header": OURS, "desired": desired, "pause": {"onConflict": "Override"}}

    def reconcile(xr, observed):
        return Outcome(runner.answer(request(*templates, xr=xr, observed=observed, **step)).response).resources

    original = reconcile(composite(), {})
    marked = reconcile(PAUSED_XR, original)
    assert marked != original
    assert marked.keys() == original.keys()
    assert reconcile(PAUSED_XR, marked) == marked
    assert reconcile(composite(), marked) == original
