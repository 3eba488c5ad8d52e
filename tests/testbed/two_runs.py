"""A pytest plugin for `make test`: the online tests and the rest run apart, and the last line counts them all."""

import json
from pathlib import Path

import pytest


def pytest_addoption(parser):
    parser.addoption("--online-half", type=Path, metavar="FILE", help="Run the online tests, and save the results.")
    parser.addoption("--offline-half", type=Path, metavar="FILE", help="Run the rest, and add the saved results.")


def pytest_collection_modifyitems(config, items):
    # Not reported as deselected, since the other half runs them.
    online = config.option.online_half is not None
    items[:] = [item for item in items if bool(item.get_closest_marker("online")) == online]


def pytest_sessionfinish(session):
    config = session.config
    outcomes = config.pluginmanager.get_plugin("terminalreporter").stats
    if config.option.online_half:
        saved = [
            (outcome, config.hook.pytest_report_to_serializable(config=config, report=report))
            for outcome, reports in outcomes.items()
            for report in reports
            if isinstance(report, pytest.TestReport)
        ]
        config.option.online_half.write_text(json.dumps(saved))
        return
    for outcome, data in json.loads(config.option.offline_half.read_text()):
        report = config.hook.pytest_report_from_serializable(config=config, data=data)
        if isinstance(report.longrepr, list):  # A skip's place and reason, which JSON changed from a tuple.
            report.longrepr = tuple(report.longrepr)
        outcomes.setdefault(outcome, []).append(report)
        if report.failed and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
