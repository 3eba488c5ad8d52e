"""Prints generated definitions, writes them to a folder, or says which files there are stale."""

import json
import os
import re
import shutil
import uuid
from pathlib import Path

from function.tools.files.writer import to_yaml
from function.tools.report.problems import Location, Problem, UnusableError
from function.values import Json


def as_text(definitions: list[Json], form: str) -> str:
    if form == "yaml":
        return to_yaml(definitions)
    whole = definitions[0] if len(definitions) == 1 else {"apiVersion": "v1", "kind": "List", "items": definitions}
    return json.dumps(whole, indent=2) + "\n"


def stale(definitions: list[Json], form: str, folder: str) -> list[Problem]:
    return [
        Problem(Location(str(path)), f"this file is {'stale' if path.exists() else 'missing'}. Run without --check.")
        for path in _changed(definitions, form, folder)
    ]


def write(definitions: list[Json], form: str, folder: str) -> list[Path]:
    """Returns the files that changed. All are written aside first, so a full disk replaces none."""
    changed = _changed(definitions, form, folder)
    drafts: dict[Path, Path] = {}
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        for path, content in changed.items():
            target = path.resolve()
            draft = drafts[target] = target.with_name(f".patchwork-{uuid.uuid4().hex}")
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
        for target, draft in drafts.items():
            draft.replace(target)
    except OSError as error:
        raise UnusableError(Problem(Location(folder), f"cannot write here: {error.strerror}")) from None
    finally:
        for draft in drafts.values():
            if draft.exists():
                draft.unlink()
    return list(changed)


def _changed(definitions: list[Json], form: str, folder: str) -> dict[Path, bytes]:
    changed = {}
    for definition in definitions:
        name = f"{definition['spec']['names']['kind']}.{definition['spec']['group']}.{form}".lower()
        if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", name):
            raise UnusableError(Problem(Location(folder), f"cannot call a file {name}. Correct the kind or the group."))
        path, content = Path(folder, name), as_text([definition], form).encode()
        try:
            # git may check a file out with Windows line ends.
            if not path.exists() or path.read_bytes().replace(b"\r\n", b"\n") != content:
                changed[path] = content
        except OSError as error:
            raise UnusableError(Problem(Location(str(path)), f"cannot read this: {error.strerror}")) from None
    return changed
