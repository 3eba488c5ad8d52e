"""What the Compositions in example/ render."""

import base64
from pathlib import Path

import pytest
import yaml

from function.tools.pipeline.inputs import Inputs
from tests.testbed.kubernetes import condition

EXAMPLES = Path(__file__).parent.parent / "example"


@pytest.fixture
def render(tmp_path):
    """`render(name, observed=False, **spec)` changes those fields of the XR's spec. None removes one."""

    def run(name, *, observed=False, **spec):
        folder = EXAMPLES / name
        xr = yaml.safe_load((folder / "xr.yaml").read_text())
        xr["spec"] = {key: value for key, value in (xr["spec"] | spec).items() if value is not None}
        (tmp_path / "xr.yaml").write_text(yaml.safe_dump(xr))
        return Inputs(
            str(tmp_path / "xr.yaml"),
            str(folder / "composition.yaml"),
            xrd=str(folder / "xrd.yaml"),
            observed=str(folder / "observed.yaml") if observed else None,
            required=[str(path) for path in folder.glob("required.yaml")],
        ).run()

    return run


def settings(outcome, name, *keys):
    return [outcome.resources[name]["spec"]["forProvider"][key] for key in keys]


def test_a_new_network_starts_with_what_needs_nothing(render):
    outcome = render("network", tags={"team": "billing"})
    assert outcome.resources.keys() == {"vpc", "address"}
    assert settings(outcome, "vpc", "cidrBlock", "tags") == ["10.0.0.0/16", {"team": "billing"}]
    assert condition(outcome.composite, "Composed")["reason"] == "Waiting"
    assert outcome.warnings == []


def test_a_network_is_wired_with_the_ids_of_its_parts(render):
    outcome = render("network", observed=True)
    keys = "vpcId", "availabilityZone", "cidrBlock", "mapPublicIpOnLaunch"
    assert {name: settings(outcome, name, *keys) for name in outcome.resources if name.startswith("subnet")} == {
        "subnet-public-a": ["vpc-0a1", "eu-central-1a", "10.0.0.0/20", True],
        "subnet-public-b": ["vpc-0a1", "eu-central-1b", "10.0.16.0/20", True],
        "subnet-private-a": ["vpc-0a1", "eu-central-1a", "10.0.128.0/20", False],
        "subnet-private-b": ["vpc-0a1", "eu-central-1b", "10.0.144.0/20", False],
    }
    assert settings(outcome, "association-private-b", "subnetId", "routeTableId") == ["subnet-02b", "rtb-0d2"]
    assert settings(outcome, "internet-route", "routeTableId", "gatewayId") == ["rtb-0d1", "igw-0b2"]
    assert settings(outcome, "nat", "allocationId", "subnetId") == ["eipalloc-0c3", "subnet-01a"]
    assert '"nat-route" waits for resources.nat' in condition(outcome.composite, "Composed")["message"]
    assert outcome.composite["status"]["privateSubnetIds"] == ["subnet-02a", "subnet-02b"]
    assert outcome.warnings == []


def test_a_network_without_nat_gives_up_its_address(render):
    outcome = render("network", observed=True, natZone=None)
    assert not outcome.resources.keys() & {"address", "nat", "nat-route"}
    assert outcome.deleted == ["address"]
    assert condition(outcome.composite, "Composed")["status"] == "True"


def test_dropping_a_zone_moves_no_other_subnet(render):
    outcome = render("network", observed=True, zones=["b"], natZone="b")
    assert outcome.deleted == ["subnet-private-a", "subnet-public-a"]
    assert settings(outcome, "subnet-public-b", "cidrBlock") == ["10.0.16.0/20"]


def test_a_new_database_starts_in_its_network(render):
    outcome = render("database")
    assert outcome.resources.keys() == {"subnets", "firewall"}
    assert settings(outcome, "subnets", "region", "subnetIds") == ["eu-central-1", ["subnet-02a", "subnet-02b"]]
    assert outcome.warnings == []


@pytest.mark.parametrize(
    ("stage", "expected"), [("production", ["db.r7g.large", 30, True]), ("staging", ["db.t4g.small", 1, False])]
)
def test_a_database_is_sized_by_its_stage(render, stage, expected):
    outcome = render("database", observed=True, stage=stage)
    assert settings(outcome, "primary", "instanceClass", "backupRetentionPeriod", "multiAz") == expected
    assert settings(outcome, "replica-0", "instanceClass", "replicateSourceDb") == [expected[0], "billing-ledger"]


def test_a_database_publishes_its_url(render):
    outcome = render("database", observed=True)
    secret = outcome.resources["ledger-connection-secret"]
    assert base64.b64decode(secret["data"]["url"]) == b"postgres://app:example@billing-ledger.rds.example.org:5432/app"
    assert outcome.composite["status"]["host"] == "billing-ledger.rds.example.org"
    assert outcome.warnings == []
