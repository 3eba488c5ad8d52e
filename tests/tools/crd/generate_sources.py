"""A CUE kind and a pydantic model with every sort of field, and an object of each with data in every open one."""

import os

from click.testing import CliRunner

from function.cli.crd.generate import command
from function.tools.files.documents import Source
from tests.testbed.parts import conda_program

DEEP = {"a": {"b": [{"c": 1}, "d"]}}

CUE_TYPES = """
import "list"
#Base: {name: string, extra: {...}}
#Disk: {type: "disk", size: int | *10}
#Cloud: {type: "cloud", options: [string]: _}
#Tree: {name: string, children?: [...#Tree]}
"""
CUE_SPEC = """{
    narrowed: #Base & {name: "x"}
    embedded: {#Base, more: int, ...}
    items: [...{name: string, ...}] & list.MaxItems(3)
    maps: [string]: [string]: {name?: string, ...} // not the end }
    keyed: {name: string, [=~"^x-"]: {n: int}}
    any: _
    port: int | string
    stores: [...#Disk | #Cloud]
    lists: [...#Disk] | [...#Cloud]
    loose: {...} | {a: {x: int}}
    tree: #Tree
    switched: {on: *false | bool, inner: {a?: int}, if on {inner: b: int}}
    choice: null | "a" | "{"
    big: int64 & >=5
    nonzero: int & !=0
}"""
CUE_DATA = {
    "narrowed": {"name": "x", "extra": DEEP},
    "embedded": {"name": "n", "extra": DEEP, "more": 1, **DEEP},
    "items": [{"name": "n", **DEEP}],
    "maps": {"one": {"two": DEEP}},
    "keyed": {"name": "n", "x-a": {"n": 1}},
    "any": [DEEP],
    "port": "http",
    "stores": [{"type": "disk", "size": 3}, {"type": "cloud", "options": DEEP}],
    "lists": [{"type": "cloud", "options": DEEP}],
    "loose": DEEP,
    "tree": {"name": "a", "children": [{"name": "b", "children": [{"name": "c"}]}]},
    "switched": {"on": True, "inner": {"b": 1}},
    "choice": None,
    "big": 6,
    "nonzero": 1,
}

MODEL = """
import datetime, decimal, enum
from typing import Annotated, Any, ClassVar, Literal
from pydantic import AliasChoices, BaseModel, ConfigDict, Field

class Tier(enum.Enum):
    LOW = "low"
    HIGH = "high"

class Disk(BaseModel):
    type: Literal["disk"] = "disk"
    size: int = Field(10, gt=0)
    detail: int | None = None

class Cloud(BaseModel):
    type: Literal["cloud"]
    detail: dict[str, Any]

class Tree(BaseModel, extra="allow"):
    children: list["Tree"] = []

class Gadget(BaseModel):
    group: ClassVar[str] = "models.example.org"
    version: ClassVar[str] = "v1"
    disk: Disk = Disk()
    tier: Tier | None = Tier.LOW
    stores: list[Annotated[Disk | Cloud, Field(discriminator="type")]]
    disks: dict[Tier, Disk | None]
    keyed: dict[Annotated[str, Field(pattern="^x")], Disk]
    tree: Tree
    any: Any
    port: int | str | None = 80
    mixed: bool | list[Disk] | Cloud
    level: Literal[1, "max"]
    zones: set[str]
    pairs: set[tuple[str, int]]
    ratio: float = Field(gt=0, lt=1)
    price: decimal.Decimal
    wait: datetime.timedelta = datetime.timedelta(days=1)
    since: datetime.datetime = datetime.datetime(2020, 1, 1)
    wrong: int = Field(0, ge=1)
    nothing: None = None
    region: str = Field(validation_alias=AliasChoices("region", "location"))
"""
MODEL_DATA = {
    "disk": {"type": "disk", "size": 1, "detail": None},
    "tier": None,
    "stores": [{"type": "cloud", "detail": DEEP}, {"type": "disk", "detail": 1}],
    "disks": {"low": None, "high": {"type": "disk", "size": 2}},
    "keyed": {"x1": {"type": "disk", "size": 2}},
    "tree": {"children": [{"children": [DEEP]}], **DEEP},
    "any": None,
    "port": "http",
    "mixed": [{"size": 1}],
    "level": "max",
    "zones": ["a", "b"],
    "pairs": [["a", 1]],
    "ratio": 0.5,
    "price": "1.50",
    "wait": "P2D",
    "since": "2024-01-01T00:00:00Z",
    "location": "eu",
}


def cue_kind(folder, spec=CUE_SPEC, top=CUE_TYPES, settings='group: "cue.example.org", current: "v1"', more=""):
    kind = f'widget: {{kind: "Widget", apiResource: {{}}, {settings}\nversions: v1: schema: spec: {spec}\n{more}}}'
    (folder / "kind.cue").write_text(f"package kinds\n{top}\n{kind}\n")
    return folder


def model(folder, text=MODEL):
    (folder / "gadget.py").write_text(text)
    return f"{folder / 'gadget.py'}:Gadget"


def run(*arguments, cue=False):
    path = conda_program("cue").parent if cue else os.devnull
    environment = {"PATH": str(path), "CUE_REGISTRY": "none"}
    return CliRunner().invoke(command, list(map(str, arguments)), env=environment, catch_exceptions=False)


def definitions(result):
    assert result.exit_code == 0, result.stderr
    return [document.value for document in Source("output", result.stdout).documents()]


def fields(definition, version=0):
    return definition["spec"]["versions"][version]["schema"]["openAPIV3Schema"]["properties"]
