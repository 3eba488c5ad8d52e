"""Polling, with a failure that says what was last seen."""

import time

import pytest
import yaml

# Only a bound on a hang: a busy machine must not fail a test.
TIMEOUT = 180


def wait_until(what, read, holds=bool, *, timeout=TIMEOUT, explain=None):
    """Call `read` until `holds` is true of its value, and return that value.

    A missing key or item in `holds` means "not yet". On a timeout, `explain()` adds to the failure.
    """
    __tracebackhide__ = True
    deadline = time.monotonic() + timeout
    while True:
        value = read()
        try:
            if value is not None and holds(value):
                return value
        except LookupError:
            pass
        if time.monotonic() > deadline:
            details = explain() if explain else ""
            pytest.fail(f"waited {timeout} s for {what}. Last seen:\n{yaml.dump(value)}\n{details}")
        time.sleep(0.1)
