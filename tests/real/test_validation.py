"""A real API server accepts, refuses and changes each value of the table that our validation is tested on."""

from http import HTTPStatus

from tests.schema.admissions import CASES, REFUSED, struct
from tests.schema.upgrades import crd, with_spec
from tests.testbed.kubernetes import ApiError, manifest


def test_the_api_server_agrees_with_the_table(api_server):
    client = api_server().client
    fields = {f"case{index}": schema for index, (schema, _, _) in enumerate(CASES)}
    client.wait_condition(client.apply(crd(with_spec(cases=struct(**fields)))), "Established")
    client.list("example.org/v1", "Table")

    def stored(name, value):
        table = manifest("example.org/v1", "Table", name, "default", spec={"cases": {name: value}})
        try:
            created = client.request("POST", "/apis/example.org/v1/namespaces/default/tables?dryRun=All", table)
        except ApiError as error:
            if error.status not in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
                raise
            return REFUSED
        return created["spec"]["cases"][name]

    answers = [(case, stored(name, case[1])) for name, case in zip(fields, CASES, strict=True)]
    assert [(case, answer) for case, answer in answers if answer != case[2]] == []
