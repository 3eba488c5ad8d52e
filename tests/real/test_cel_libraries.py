"""A real API server gives the answers that our copies of its CEL libraries are tested on."""

import re

import pytest

from function.schema.keywords import RULES
from tests.expressions.kubernetes_rules import FAILING, TRUE
from tests.schema.admissions import INT, struct
from tests.schema.upgrades import crd, with_spec
from tests.testbed.kubernetes import ApiError, manifest


def test_the_api_server_refuses_only_the_rules_that_fail(api_server):
    client = api_server().client
    rules = {f"rule{index}x": rule for index, rule in enumerate([*TRUE, *FAILING])}
    fields = {name: INT | {RULES: [{"rule": rule}]} for name, rule in rules.items()}
    client.wait_condition(client.apply(crd(with_spec(cases=struct(**fields)))), "Established")
    client.list("example.org/v1", "Table")
    table = manifest("example.org/v1", "Table", "all", "default", spec={"cases": dict.fromkeys(rules, 1)})
    with pytest.raises(ApiError) as raised:
        client.request("POST", "/apis/example.org/v1/namespaces/default/tables?dryRun=All", table)
    assert {rules[name] for name in re.findall(r"rule\d+x", str(raised.value))} == set(FAILING)
