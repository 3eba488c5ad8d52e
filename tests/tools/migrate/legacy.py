"""Small legacy Compositions, and a way to migrate them."""

from function.tools.files.documents import Source
from function.tools.files.writer import to_yaml
from function.tools.legacy.convert import as_pipeline

HEAD = """\
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: XApp}
"""
PLAIN = f"""{HEAD}\
  resources:
  - name: bucket
    base: {{apiVersion: s3.example.org/v1, kind: Bucket}}
"""
BASE = {"apiVersion": "s3.example.org/v1", "kind": "Bucket"}


def read(text):
    return Source("c.yaml", text).documents()[0]


def bucket(**fields):
    return {"name": "bucket", "base": BASE, **fields}


def legacy(*templates, **spec):
    document = read(PLAIN).value
    document["spec"] |= {"resources": list(templates) or [bucket()], **spec}
    return to_yaml([document])


def converted(text):
    """The step's input, and each note after the text of the line that it points at."""
    document, notes = as_pipeline(read(text))
    lines = text.splitlines()
    shown = [f"{lines[note.location.line - 1].strip()} | {note.message}" for note in notes]
    return document.at("spec", "pipeline", 0, "input").value, shown
