"""The input's generated CRD, on a real API server."""

from function.input.resources import OUR_HEADER
from function.tools.files.documents import Reader
from tests.paths import ROOT


def test_the_crd_is_accepted_and_keeps_every_field_of_the_examples(api_server):
    client = api_server().client
    (crd,) = Reader().read(str(ROOT / "package/input"))
    client.wait_condition(client.apply(crd.value), "Established")

    steps = [
        step
        for path in ROOT.glob("example/*/composition.yaml")
        for step in Reader().read(str(path))[0].value["spec"]["pipeline"]
        if step.get("input", {}).get("apiVersion") == OUR_HEADER
    ]
    assert steps
    for number, step in enumerate(steps):
        stored = client.apply(step["input"] | {"metadata": {"name": f"step-{number}", "namespace": "default"}})
        assert set(leaves(step["input"])) <= set(leaves(stored))


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    else:
        yield path, value
