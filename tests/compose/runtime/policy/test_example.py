"""What example/policy renders."""

import pytest
import yaml

from function.tools.pipeline.inputs import Inputs
from function.tools.report.problems import FatalError
from tests.compose.runtime.policy.building import PAUSED
from tests.paths import ROOT

EXAMPLE = ROOT / "example" / "policy"


@pytest.fixture
def render(tmp_path):
    def run(**changes):
        xr = yaml.safe_load((EXAMPLE / "xr.yaml").read_text())
        (tmp_path / "xr.yaml").write_text(yaml.safe_dump(xr | {key: xr[key] | each for key, each in changes.items()}))
        composition, xrd, observed = (str(EXAMPLE / f"{name}.yaml") for name in ("composition", "xrd", "observed"))
        return Inputs(str(tmp_path / "xr.yaml"), composition, xrd=xrd, observed=observed).run()

    return run


def test_the_policy_step_fills_in_the_composing_steps_resources(render):
    outcome = render()
    assert {name: each["spec"]["forProvider"] for name, each in outcome.resources.items()} == {
        "bucket": {"region": "eu-central-1", "tags": {"data-class": "confidential"}},
        "queue": {"region": "eu-central-1", "sqsManagedSseEnabled": True, "tags": {"data-class": "internal"}},
    }
    assert {each["metadata"]["labels"]["platform.example.org/team"] for each in outcome.resources.values()} == {
        "billing"
    }
    assert outcome.warnings == []


def test_another_region_is_refused(render):
    with pytest.raises(FatalError, match=r'(?s)Incompatible: 2 conflicts.*"bucket".*"queue".*"us-east-2"'):
        render(spec={"region": "us-east-2"})


def test_both_steps_agree_on_a_pause(render):
    outcome = render(metadata={"annotations": {PAUSED: "true"}})
    assert [each["metadata"]["annotations"]["crossplane.io/paused"] for each in outcome.resources.values()] == [
        "true"
    ] * 2
    assert outcome.warnings == []
