"""The test files in example/ pass, reach everything, and notice when any one part of their Composition breaks."""

import shutil
from itertools import takewhile

import pytest

from function.tools.files.documents import Reader
from function.tools.files.writer import to_yaml
from function.tools.testing.report import UNLIMITED, text_report
from function.tools.testing.running import SuiteRunner
from tests.paths import ROOT

FOLDERS = sorted(path.parent for path in (ROOT / "example").glob("*/composition.yaml"))
each_example = pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)


@each_example
def test_an_example_passes_with_full_coverage(folder):
    runner = SuiteRunner()
    results = runner.run([str(folder)])
    assert all(result.passed for result in results), text_report(results, [], None, UNLIMITED)
    assert [covered.gaps() for covered in runner.coverage.compositions.values()] == [[]]


def breakages(part):
    """Each part to break, with what takes its place. Each still compiles, so that only an expectation can tell."""
    key, value = part.path[-1], part.value
    if key in ("patches", "mutations"):
        yield from ((part, value[:index] + value[index + 1 :], item) for index, item in enumerate(part.items()))
    if key == "transforms":
        yield part, [], part
    if key == "condition":
        yield from ((part, constant, part) for constant in ("true", "false"))
    elif key == "expression":
        yield part, "'broken'", part
    elif isinstance(value, str) and "${" in value:
        yield part, "broken", part
    elif isinstance(value, dict | list):
        for child in value if isinstance(value, dict) else range(len(value)):
            yield from breakages(part.at(child))


@each_example
def test_breaking_any_one_part_fails_a_test(folder, tmp_path):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    [composition] = Reader().read(str(folder / "composition.yaml"))

    def passes():
        (tmp_path / "composition.yaml").write_text(to_yaml([composition.value]))
        runner = SuiteRunner()

        def all_passed(_=None):
            return all(result.passed for result in runner.results)

        runner.run([str(tmp_path)], lambda jobs: takewhile(all_passed, jobs))
        return all_passed()

    assert passes()
    broken = list(breakages(composition))
    unnoticed = []
    for part, replacement, culprit in broken:
        parent = composition.at(*part.path[1:-1]).value
        parent[part.path[-1]] = replacement
        if passes():
            unnoticed.append(str(culprit.location))
        parent[part.path[-1]] = part.value
    assert broken
    assert unnoticed == []
