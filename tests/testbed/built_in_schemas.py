"""Writes the schemas of the built-in kinds, as the testbed's kube-apiserver serves them. `make schemas` runs this."""

import json
import re
import tempfile
from pathlib import Path

from function.tools.cluster.client import Cluster
from function.tools.schemas.built_in import API_VERSIONS, FILE
from function.tools.schemas.openapi import TYPES
from function.tools.schemas.served import api_path
from tests.testbed.api_server import ApiServer, Etcd
from tests.testbed.certificates import Certificates

KEPT = ("$ref", "type", "format", "enum", "required", TYPES)


def trimmed(schema):
    schema = schema["allOf"][0] if "allOf" in schema else schema
    kept = {key: schema[key] for key in KEPT if key in schema}
    kept |= {key: trimmed(schema[key]) for key in ("items", "additionalProperties") if key in schema}
    if "properties" in schema:
        kept["properties"] = {name: trimmed(each) for name, each in schema["properties"].items()}
    return kept


def generate(server):
    """An OpenAPI document of the kinds that can be applied, with one type a line, so that a diff can be read."""
    cluster, served, wanted = Cluster("test", str(server.kubeconfig)), {}, []
    for api_version in API_VERSIONS:
        schemas = cluster.get(f"/openapi/v3{api_path(api_version)}")["components"]["schemas"]
        resources = cluster.get(api_path(api_version))["resources"]
        kinds = {each["kind"] for each in resources if "patch" in each["verbs"] and "/" not in each["name"]}
        wanted += [name for name, each in schemas.items() if TYPES in each and each[TYPES][0]["kind"] in kinds]
        served |= schemas
    lines = {}
    while wanted:
        if (name := wanted.pop()) not in lines:
            lines[name] = json.dumps(trimmed(served[name]), separators=(",", ":"), sort_keys=True)
            wanted += re.findall(r'"#/components/schemas/([^"]+)"', lines[name])
    info = json.dumps({"title": "Kubernetes", "version": "{major}.{minor}".format(**cluster.get("/version"))})
    body = ",\n".join(f'"{name}":{line}' for name, line in sorted(lines.items()))
    return f'{{"openapi":"3.0.0","info":{info},"components":{{"schemas":{{\n{body}\n}}}}}}\n'


def main():
    with tempfile.TemporaryDirectory() as scratch:
        etcd_folder, server_folder, keys = (Path(tempfile.mkdtemp(dir=scratch)) for _ in range(3))
        with Etcd(etcd_folder) as etcd, ApiServer(server_folder, etcd, Certificates(keys)) as server:
            FILE.write_text(generate(server))


if __name__ == "__main__":
    main()
