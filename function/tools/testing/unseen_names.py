"""Finds a name that a test expects to be absent, and that may be a typo: a loop's key is known only as it runs."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from function.tools.files.documents import Document
from function.tools.pipeline.functions import builtin_kind
from function.tools.pipeline.runner import Outcome
from function.tools.pipeline.waiting import held_back, waits
from function.tools.report.problems import Problem
from function.tools.testing.expectations import names_tested
from function.tools.testing.results import Result
from function.tools.testing.subject import Compiled
from function.tools.testing.suite import Case
from function.values import Json
from function.values.hints import did_you_mean, quote

_WORD = re.compile(r"[^\W_]+")


@dataclass
class UnseenNames:
    """For the tests of one Composition."""

    compiled: Compiled
    _seen: set[str] = field(default_factory=set)
    _data: list[Json] = field(default_factory=list)
    _tested: list[tuple[Result, str, Document]] = field(default_factory=list)

    def add(self, case: Case, outcome: Outcome, result: Result) -> None:
        self._seen |= {*outcome.resources, *outcome.deleted, *held_back(outcome)}
        self._seen |= {wait["resource"] for wait in waits(outcome)}
        self._data += [outcome.given, outcome.context, *(each.value for each in outcome.cluster.objects.values())]
        self._tested += [(result, name, part) for name, part in names_tested(case)]

    def warnings(self) -> Iterator[tuple[Result, Problem]]:
        known = {*self._seen, *self.compiled.template_names()}
        unseen = [each for each in self._tested if each[1] not in known]
        if not unseen or not self._is_all_written():
            return
        # A condition may leave out an item in every test, but then the item is in the data. Any index is plausible.
        text = json.dumps([self.compiled.composition.document.value, self._data], ensure_ascii=False)
        words = {*_WORD.findall(text), *_WORD.findall(text.lower()), "uses", "connection", "secret"}
        for result, name, part in unseen:
            if not all(word in words or word.isdigit() for word in _WORD.findall(name)):
                message = f"no test renders a resource called {quote(name)}, so its absence may prove nothing."
                yield result, part.warning(message + did_you_mean(name, sorted(self._seen)))

    def _is_all_written(self) -> bool:
        """False if names may come from elsewhere: another function, or a Go template that is not inline."""
        compiled = self.compiled
        ours = {step.name for step, _ in (*compiled.plans, *compiled.templates)}
        return compiled.is_closed or (
            all(plan.template for _, plan in compiled.templates)
            and all(step.name in ours or builtin_kind(step) for step in compiled.composition.steps)
        )
