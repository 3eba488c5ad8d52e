"""What `check` finds in `environment.environmentConfigs`."""

import pytest

from function.input.resources import OUR_HEADER
from function.tools.analysis.composition import check_composition
from function.tools.schemas.catalog import Schemas
from tests.tools.check.test_rules import SCHEMAS
from tests.tools.migrate.legacy import HEAD, read

SELECTOR = "{type: Selector, selector: {matchLabels: [{key: a, type: %s, valueFromFieldPath: spec.tier}]}}"


@pytest.mark.parametrize(
    ("source", "found"),
    [
        (SELECTOR % "FromCompositeFieldPath", "tier"),
        (SELECTOR % "FromEnvironmentFieldPath", None),
        ("{ref: {name: a}, toFieldPath: a.b}", None),
        ("{ref: {name: a}, toFieldPath: 'a[*]'}", "toFieldPath: must start with a name"),
    ],
)
def test_each_path_is_checked_against_what_it_reads_or_writes(tmp_path, source, found):
    (tmp_path / "schemas.yaml").write_text(SCHEMAS)
    step_input = f"{{apiVersion: {OUR_HEADER}, kind: Resources, environment: {{environmentConfigs: [{source}]}}}}"
    step = f"{{step: a, functionRef: {{name: function-patchwork}}, input: {step_input}}}"
    document = read(f"{HEAD.replace('XApp', 'App')}  mode: Pipeline\n  pipeline: [{step}]\n")
    findings = check_composition(document, Schemas(paths=[str(tmp_path / "schemas.yaml")]))
    assert [found in each.message for each in findings] == [True] if found else findings == []
