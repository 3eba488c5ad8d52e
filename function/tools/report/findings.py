"""What a checking command finds. Programs know a finding by its rule's name, which never changes."""

from dataclasses import dataclass

from function.tools.report.problems import Location


@dataclass(frozen=True)
class Rule:
    name: str
    severity: str
    summary: str


@dataclass(frozen=True)
class Finding:
    rule: Rule
    location: Location
    message: str
    """What is wrong, and then what to do."""
