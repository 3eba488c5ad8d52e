"""Writes each error and warning as a test file, which fails for as long as its rule finds something."""

import re
from itertools import count
from os.path import relpath
from pathlib import Path

from function.tools.cluster.connecting import names_cluster
from function.tools.report.problems import Location, Problem, UnusableError
from function.tools.settling.stand_in.given import merged
from function.tools.simulate.run import Shown
from function.tools.simulate.subjects import Options
from function.values import Json
from function.values.yaml.writer import dumps

_LONGEST_NAME = 100


def save(shown: list[Shown], folder: str, options: Options) -> list[Path]:
    """A file that is there already is never changed."""
    try:
        return [_write(each, Path(folder), options) for each in shown if not each.flaw.doubt]
    except OSError as error:
        raise UnusableError(Problem(Location(folder), f"cannot write here: {error.strerror}")) from None


def _write(shown: Shown, folder: Path, options: Options) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    content = "".join(
        dumps({key: each}, bounded=False) for key, each in _suite(shown, folder, options).items()
    ).encode()
    name = re.sub(r"[^\w.-]", "-", shown.subject.composition.name)[:_LONGEST_NAME].strip(".") or "composition"
    paths = (folder / f"{name}-{shown.flaw.rule.name}-{number}.test.yaml" for number in count(1))
    path = next(each for each in paths if not each.exists() or each.read_bytes() == content)
    path.write_bytes(content)
    return path


def _suite(shown: Shown, folder: Path, options: Options) -> dict[str, Json]:
    subject, flaw = shown.subject, shown.flaw

    def near(path: str) -> str:
        return path if names_cluster(path) else relpath(Path(path).resolve(), folder.resolve())

    xr, composition = subject.written(shown.candidate), subject.composition
    if len(composition.document.source.documents()) > 1:
        reference = {"compositionRef": {"name": composition.name}}
        xr = merged(xr, {"spec": reference if subject.xrd and subject.xrd.legacy else {"crossplane": reference}})
    test = {
        "name": f"no longer: {flaw.message.splitlines()[0].removesuffix('.')}",
        "xr": xr,
        "required": [*(each.value for each in subject.configs), *map(near, options.required)],
        "settle": True,
        "mishap": flaw.mishap and flaw.mishap.written(),
        "expect": {"noFindings": [flaw.rule.name]},
    }
    suite = {
        "composition": near(composition.document.source.name),
        "xrd": subject.xrd and near(subject.xrd.document.source.name),
        "functions": subject.functions_file and near(subject.functions_file),
        "skipSteps": list(subject.settler.pipeline.skipped),
        "schemas": list(dict.fromkeys(map(near, (*options.paths, *options.schemas)))),
        "tests": [{key: each for key, each in test.items() if each}],
    }
    return {key: each for key, each in suite.items() if each}
