"""The CRD guard in the function."""

import pytest

from function.compose.runtime import run as stages
from function.values.limits import WORK
from function.values.work import spent
from tests.compose.harness import GO, NAME, OURS, obj, run, template
from tests.schema.upgrades import INT, TEXT, crd, struct, version, with_spec, xrd

LIVE = crd(version("v1", storage=False, served=False), version("v2")) | {"status": {"storedVersions": ["v1", "v2"]}}
DROPS_V1 = crd(version("v2"))
LOST = "new CRD removes version v1 that is listed as a stored version on the existing CRD"


def compose(desired, live, header=OURS, **options):
    return run(template(base=desired), observed=live and {NAME: live}, header=header, **options)


def wrapped(manifest, live=None, **spec):
    status = {"status": {"atProvider": {"manifest": live}}} if live else {}
    return obj(
        "Object", "kubernetes.crossplane.io/v1alpha2", spec={"forProvider": {"manifest": manifest}, **spec}, **status
    )


@pytest.mark.parametrize(
    ("header", "guards"), [(OURS, {}), (OURS, {"kindChange": "Warn"}), (GO, {"crdUpgrade": "Fail"})]
)
def test_a_breaking_change_is_fatal(header, guards):
    assert LOST in compose(DROPS_V1, LIVE, header, guards=guards).fatal


@pytest.mark.parametrize(
    ("header", "guards", "warned"),
    [(GO, {}, [True]), (OURS, {"crdUpgrade": "Warn"}, [True]), (OURS, {"crdUpgrade": "Ignore"}, [])],
)
def test_a_change_that_is_allowed_is_applied(header, guards, warned):
    out = compose(DROPS_V1, LIVE, header, guards=guards)
    assert out.resources[NAME]["spec"] == DROPS_V1["spec"]
    assert [LOST in each for each in out.warnings] == warned


@pytest.mark.parametrize(
    ("desired", "live"),
    [
        (wrapped(DROPS_V1), wrapped(DROPS_V1, LIVE)),
        (wrapped(DROPS_V1), wrapped(crd())),
        (DROPS_V1, wrapped(DROPS_V1, LIVE)),
        (xrd(version("v2")), xrd()),
    ],
    ids=["in an Object", "in an Object with no status", "wrapped by a later step", "an XRD"],
)
def test_every_form_of_definition_is_guarded(desired, live):
    assert LOST in compose(desired, live).fatal


DEFAULTED = {
    "conversion": {"strategy": "None"},
    "names": crd()["spec"]["names"] | {"singular": "table", "listKind": "TableList"},
}
POLICIES = {"defaultCompositionUpdatePolicy": "Automatic", "defaultCompositeDeletePolicy": "Background"}


@pytest.mark.parametrize(
    ("desired", "live"),
    [
        (DROPS_V1, None),
        (crd(with_spec(a=INT | {"nullable": False, "enum": []})), crd(with_spec(a=INT), **DEFAULTED)),
        (xrd(header="v1"), xrd(header="v1", scope="LegacyCluster", **POLICIES)),
        (xrd(), xrd(scope="Namespaced", **POLICIES)),
        (wrapped(DROPS_V1, managementPolicies=["Observe"]), wrapped(DROPS_V1, LIVE)),
        (wrapped(obj()), wrapped(obj(), obj())),
    ],
    ids=["new", "a CRD's defaults", "v1's defaults", "v2's defaults", "only observed", "no definition"],
)
def test_what_changes_nothing_passes_in_silence(desired, live):
    out = compose(desired, live)
    assert (out.fatal, out.warnings) == (None, [])


def test_a_warning_does_not_stop_the_change():
    out = compose(crd(with_spec(a=INT | {"default": 1})), crd(with_spec(a=INT)))
    assert out.fatal is None
    assert "[default-changed]" in out.warnings[0]


def test_a_definition_without_versions_is_not_safe():
    assert "needs at least one version" in compose(crd(versions=[]), LIVE).fatal


def test_a_message_is_bounded():
    fatal = compose(crd(with_spec()), crd(with_spec(**{f"{n}{'x' * 2000}": INT for n in range(100)}))).fatal
    assert "And 95 more" in fatal
    assert len(fatal) < 3000


def test_a_large_definition_takes_little_of_the_work_limit(monkeypatch):
    group = struct(**{f"field{n}": TEXT | {"description": "words " * 35} for n in range(50)})
    large = crd(with_spec(**{f"group{n}": group for n in range(40)}))
    costs, guard = [], stages.guard_definition

    def measured(*arguments):
        before = spent()
        guard(*arguments)
        costs.append(spent() - before)

    monkeypatch.setattr(stages, "guard_definition", measured)
    assert len(str(large)) > 500_000
    assert compose(large, large).fatal is None
    assert 0 < costs[0] < WORK / 10
