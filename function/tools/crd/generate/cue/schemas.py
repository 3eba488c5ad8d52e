"""Gets the schemas of CUE kinds as OpenAPI, with the openness that cue leaves out put back."""

import glob
import json
import os
import re
from dataclasses import replace
from pathlib import Path

from function.schema.keywords import Schema
from function.schema.structural.combining import EXTRA
from function.tools.crd.generate.cue.names import Names
from function.tools.crd.generate.cue.program import Cue, CueError
from function.tools.crd.generate.cue.text import (
    CONDITION_MARK,
    KEYS_MARK,
    OPEN_MARK,
    has_union_of_lists,
    list_names,
    marked,
)
from function.tools.crd.generate.cue.validators import dropped_validators, with_validators_called
from function.tools.report.problems import Location, Problem
from function.values import Json

_WRAPPER = "PatchworkKind"
_ADVICE = (
    '\n  cue cannot write all of CUE as OpenAPI. Look for !="" (use strings.MinRunes(1)), list.MinItems, [T, ...T], '
    "an `if` on a field (use a union), a hidden field (use a definition), a default beside a named integer with "
    "bounds (use int & #Port | *80), or a union that holds a list of itself."
)


class Schemas:
    """Copies the module into `scratch`, with its open structs marked."""

    def __init__(self, cue: Cue, scratch: Path) -> None:
        folder = cue.folder.resolve()
        root = next((each for each in (folder, *folder.parents) if (each / "cue.mod").is_dir()), None)
        files = (
            _module_files(root)
            if root
            else sorted(folder.glob("*.cue" if cue.target == "." else glob.escape(Path(cue.target).name)))
        )
        texts = {file: file.read_text(encoding="utf-8", errors="replace") for file in files if file.is_file()}
        root = root or folder
        used = _in_use(texts, folder, Path(cue.target).name or ".")
        self._names = Names({file.relative_to(root): texts[file] for file in used})
        for file, text in texts.items():
            copy = scratch / file.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if file.parent.name != "cue.mod":
                text = marked(with_validators_called(self._names.renamed(file.relative_to(root), text)))
            copy.write_text(text, encoding="utf-8")
        self._cue, self._marked = cue, replace(cue, folder=scratch / folder.relative_to(root))
        self.warnings = [each for file in used for each in dropped_validators(os.path.relpath(file), texts[file])]
        # Modules from a registry are outside the copy, so their structs have no marks.
        modules = re.findall(r'"([^"@]+)@v\d+"\s*:', texts.get(root / "cue.mod/module.cue", ""))
        self._unmarked = any(f'"{module}' in texts[file] for module in modules for file in used)
        lists = {name for file in used for name in list_names(texts[file]) if name[0] == "#"}
        for file in [file for file in used if has_union_of_lists(texts[file], lists)]:
            message = "cue keeps only the first list of a union, so the others may be refused. Write [...#A | #B]."
            self.warnings.append(Problem(Location(os.path.relpath(file)), message, "warning"))
            self._unmarked = True

    def read(self, expression: str, about: str) -> Schema:
        arguments = ("def", "--out", "openapi", "-e", f"{{#{_WRAPPER}: {expression}}}")
        try:
            text, unsure = self._marked.run(*arguments), self._unmarked
        except CueError:
            # The user's own files give the message its true place.
            text, unsure = self._cue.run(*arguments, about=about, advice=_ADVICE), True
        components = json.loads(text)["components"]["schemas"]
        unsure = unsure or not self._names.ambiguous.isdisjoint(components)
        notes = ["cannot tell which structs are open, so all of them keep unknown fields"] if unsure else []
        restorer = _Restorer(components, notes)
        root: Schema = restorer.restore({"$ref": f"#/components/schemas/{_WRAPPER}"}, "", unsure)
        where = Location(str(self._cue.folder / self._cue.target))
        self.warnings += [Problem(where, about + note, "warning") for note in dict.fromkeys(notes)]
        return root | {"$defs": restorer.definitions}


class _Restorer:
    """Replaces the marks by what they stand for. `opened` says that every struct from here down is open."""

    def __init__(self, components: Schema, notes: list[str]) -> None:
        self._components, self._notes = components, notes
        self.definitions: Schema = {}
        self._names: dict[tuple[str, bool], str] = {}

    def restore(self, node: Json, path: str, opened: bool) -> Json:
        if isinstance(node, list):
            return [self.restore(each, path, opened) for each in node]
        if not isinstance(node, dict):
            return node
        node, fields = dict(node), dict(node.get("properties", {}))
        marks = [mark for mark in (OPEN_MARK, KEYS_MARK, CONDITION_MARK) if fields.pop(mark, None) is not None]
        place = path.removeprefix(".") or "the schema"
        if CONDITION_MARK in marks:
            opened = True
            self._notes.append(f"{place}: cue shows one outcome of an `if`, so unknown fields are kept from here down")
        if KEYS_MARK in marks:
            self._notes.append(f"{place}: a CRD has no key patterns, so every key is kept and none is checked")
            node.pop(EXTRA, None)
        if "$ref" in node:
            node["$ref"] = self._reference(node["$ref"].removeprefix("#/components/schemas/"), path, opened)
        for key in ("allOf", "anyOf", "oneOf", "items", "additionalItems", EXTRA):
            if key in node:
                node[key] = self.restore(node[key], path if key.endswith("Of") else f"{path}[*]", opened)
        if "properties" in node:
            node["properties"] = {name: self.restore(each, f"{path}.{name}", opened) for name, each in fields.items()}
        if marks or (opened and node.get("type") == "object"):
            node.setdefault(EXTRA, True)
        return node

    def _reference(self, name: str, path: str, opened: bool) -> str:
        if (name, opened) not in self._names:
            key = self._names[name, opened] = str(len(self._names))
            self.definitions[key] = self.restore(self._components.get(name, {}), path, opened)
        return f"#/$defs/{self._names[name, opened]}"


def _module_files(root: Path) -> list[Path]:
    files = []
    for folder, inner, names in os.walk(root, followlinks=True):
        here = Path(folder)
        # A link to a folder above would never end.
        inner[:] = [
            name for name in inner if name[0] != "." and not here.resolve().is_relative_to((here / name).resolve())
        ]
        files += [here / name for name in names if name.endswith(".cue")]
    return sorted(files)


def _in_use(texts: dict[Path, str], folder: Path, target: str) -> list[Path]:
    """The source's files, and those of the folders that they seem to import."""
    used = [file for file in texts if file.parent == folder and target in (".", file.name)]
    for file in used:
        imported = set(re.findall(r'/([\w.-]+)(?:@v\d+)?(?::\w+)?"', texts[file]))
        used.extend([other for other in texts if other.parent.name in imported and other not in used])
    return used
