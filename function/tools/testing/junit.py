"""The results as JUnit XML, for a CI system."""

from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from click import unstyle

from function.tools.report.problems import Location, Problem, UnusableError
from function.tools.testing.report import details
from function.tools.testing.results import Result
from function.values.hints import printable


def write_junit(results: list[Result], path: str) -> None:
    """`printable` spells out control characters, which XML cannot hold even when escaped."""
    root = Element("testsuites", _totals("patchwork", results))
    for file, group in groupby(results, lambda each: printable(each.file)):
        own = list(group)
        suite = SubElement(root, "testsuite", _totals(file, own))
        for result in own:
            name, time = printable(result.name) or file, f"{result.seconds:.3f}"
            case = SubElement(suite, "testcase", name=name, classname=file, file=file, time=time)
            if not result.passed:
                message = result.mistakes[0].message if result.mistakes else result.failures[0].message
                tag = "error" if result.mistakes else "failure"
                element = SubElement(case, tag, message=printable(message.partition("\n  ")[0]))
                element.text = "\n".join(unstyle(line).removeprefix("  ") for line in details(result))
    indent(root)
    try:
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_bytes(tostring(root, encoding="utf-8", xml_declaration=True) + b"\n")
    except OSError as error:
        raise UnusableError(Problem(Location(path), f"cannot write this: {error.strerror}")) from None


def _totals(name: str, results: list[Result]) -> dict[str, str]:
    return {
        "name": name,
        "tests": str(len(results)),
        "failures": str(sum(bool(each.failures and not each.mistakes) for each in results)),
        "errors": str(sum(bool(each.mistakes) for each in results)),
        "time": f"{sum(each.seconds for each in results):.3f}",
    }
