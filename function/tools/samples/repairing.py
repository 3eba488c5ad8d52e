"""Changes a value until its schema takes it, by trying changes to the fields that a broken rule or oneOf names."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce

from function.schema.keywords import RULES, Path, Schema, canonical, unescaped
from function.schema.validation.admit import admit
from function.schema.validation.fields import as_schema, schema_of
from function.schema.validation.model import PRUNED, Finding
from function.tools.samples.building import Builder
from function.tools.samples.scalars import candidates
from function.tools.samples.trees import keys_of, replaced, value_at
from function.values import Json
from function.values.document import ABSENT

_ROUNDS, _CHANGES_A_ROUND, _STUCK_ROUNDS = 400, 80, 3
_BRANCHING = ("oneOf", "anyOf", "allOf", "not")
_TEXT_OR_NUMBER = re.compile(r"""'([^']*)'|"([^"]*)"|\b(\d{1,15})\b""")


def repaired(value: Json, schema: Schema, builder: Builder, kept: Path | None = None) -> tuple[Json, list[Finding]]:
    """The value, and what is still wrong with it. What is at `kept` stays as it is."""
    stuck = 0
    findings = admit(value, schema)[1]
    for _ in range(_ROUNDS):
        if not findings or stuck == _STUCK_ROUNDS:
            break
        before = len(findings)
        # The deepest first, since a rule may fail only because of a field below it.
        for finding in sorted(findings, key=lambda each: -len(each.path)):
            value = _Repair(value, schema, finding, builder, kept, wider=stuck).run()
        findings = admit(value, schema)[1]
        stuck += len(findings) >= before
    return value, findings


class _Repair:
    """One finding. `wider` says how many levels above it to work, where an optional field may be left out."""

    def __init__(
        self, whole: Json, schema: Schema, finding: Finding, builder: Builder, kept: Path | None, wider: int
    ) -> None:
        self._whole, self._finding, self._builder, self._kept = whole, finding, builder, kept
        path = finding.path[: max(len(finding.path) - wider - (finding.kind in ("required", PRUNED)), 0)]
        # A default may have supplied the value.
        while value_at(whole, path) is ABSENT:
            path = path[:-1]
        self._root = path
        self._schema = _schema_at(schema, path)
        owner = _schema_at(schema, finding.path[:-1] if finding.kind == "required" else finding.path)
        branches = {key: owner[key] for key in _BRANCHING if key in owner}
        self._text = str(finding.schema.get("rule")) if finding.kind == RULES else canonical(branches)
        self._words = {unescaped(word) for word in re.findall(r"\w+", self._text)} | set(self._literals(str))

    def run(self) -> Json:
        chance, value = self._builder.chance, value_at(self._whole, self._root)
        findings = admit(value, self._schema)[1]
        inside = self._finding.path[len(self._root) :]
        for attempt in range(_CHANGES_A_ROUND):
            if not any((each.path, each.message) == (inside, self._finding.message) for each in findings):
                break
            named = list(self._named(value_at(value, inside), _schema_at(self._schema, inside), inside))
            # Only when the named fields have not helped is all that holds them given up.
            above = [inside[:depth] for depth in range(1, len(inside) + 1)]
            is_late = attempt > _CHANGES_A_ROUND // 2
            changed = self._changed(value, chance.choice(named + above if is_late and above else named or [inside]))
            if self._keeps(changed) and len(now := admit(changed, self._schema)[1]) <= len(findings):
                value, findings = changed, now
        return replaced(self._whole, self._root, value)

    def _named(self, value: Json, schema: Schema, path: Path) -> Iterator[Path]:
        """The fields below the path that the rule may read, whether or not they are set."""
        if schema.get("type") == "array" or schema.get("additionalProperties"):
            yield path
            keys = keys_of(value) + [word for word in self._literals(str) if schema.get("additionalProperties")]
        else:
            keys = [name for name in as_schema(schema.get("properties")) if name in self._words]
        for key in keys:
            yield (*path, key)
            if value_at(value, (key,)) is not ABSENT:
                yield from self._named(value[key], schema_of(schema, key) or {}, (*path, key))

    def _changed(self, value: Json, path: Path) -> Json:
        builder, schema = self._builder.drawing(), _schema_at(self._schema, path)
        chance = builder.chance
        if path and value_at(value, path) is not ABSENT and chance.random() < 0.4:
            return replaced(value, path, ABSENT)
        hints = self._hints(schema, value_at(value, path))
        new = chance.choice(hints) if hints and chance.random() < 0.7 else builder.build(schema, (*self._root, *path))
        return builder.placed(value, self._schema, self._root, path, new)

    def _hints(self, schema: Schema, now: Json) -> list[Json]:
        """Values near those that the rule spells out."""
        if schema.get("type") in ("integer", "number"):
            return [number + step for number in self._literals(int) for step in (-1, 0, 1)]
        if schema.get("type") != "string" or "enum" in schema:
            return []
        plain = now if isinstance(now, str) else "text"
        hints = [each for text in self._literals(str) for each in (text, text + plain, plain + text)]
        hints += ["x" * (size + step) for size in self._literals(int) if size < 300 for step in (0, 1)]
        if "matches" in self._words or "pattern" in self._words:
            for text in self._literals(str):
                drawn = candidates(
                    {"type": "string", "pattern": text.replace("\\\\", "\\")}, "", 1, self._builder.chance
                )
                with suppress(StopIteration):
                    hints += [next(drawn) for _ in range(4)][2:] * 2
        return hints

    def _literals(self, wanted: type) -> list[Json]:
        found = (int(digits) if digits else one or other for one, other, digits in _TEXT_OR_NUMBER.findall(self._text))
        return [each for each in found if type(each) is wanted]

    def _keeps(self, changed: Json) -> bool:
        if self._kept is None:
            return True
        return bool(
            value_at(replaced(self._whole, self._root, changed), self._kept) == value_at(self._whole, self._kept)
        )


def _schema_at(schema: Schema, path: Path) -> Schema:
    return reduce(lambda parent, key: schema_of(parent, key) or {}, path, schema)
