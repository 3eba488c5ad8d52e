"""Classifies the CEL rules that a schema gains, by the fields that they read. The rules are not run."""

import re
from collections.abc import Iterator

from function.schema.keywords import RULES, Schema, unescaped
from function.schema.upgrade.rules import Change, Site
from function.values.hints import quote
from function.values.work import spend

# An unclosed string runs to the end, so that no text is scanned twice.
_TOKEN = re.compile(
    r"""//[^\n]*|[rR]"[^"]*"?|[rR]'[^']*'?|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?|\w+|\|\||&&|[=!<>]=|\.\??|\S""",
    re.DOTALL,
)
_DEEPEST = 20

# Stands for a read of a field that no existing object has, which is an error.
_ABSENT = "<absent>"
# What may leave an operand or an argument unevaluated, or absorb its error.
_LAZY = frozenset(
    (
        *("||", "&&", "?", "or", "orValue", "optMap", "optFlatMap", "all", "exists", "exists_one", "existsOne"),
        *("map", "filter", "sortBy", "transformList", "transformMap", "transformMapEntry"),
    )
)

Tokens = list[str]
Outcomes = set[bool | None]
"""What an expression may give. None is an error, which refuses an object as false does."""


def compare_rules(old: Schema, new: Schema, site: Site) -> Iterator[Change]:
    if RULES not in new or old.get(RULES) == new[RULES]:
        return
    known = {(_ways_to_pass(tokens), optional) for _, _, tokens, optional in _rules(old)}
    for index, text, tokens, optional in _rules(new):
        spend(len(known))
        ways = _ways_to_pass(tokens)
        if any(earlier <= ways and was_optional == optional for earlier, was_optional in known):
            continue
        gained, rest = f"gains the rule {quote(text)}", _without_new_fields(tokens, old, new)
        if rest is None:
            advice = "Objects that were valid may be refused: revert it, or add it in a new version."
            yield site.change("validation-added", f"{gained}, which reads an existing field. {advice}", RULES, index)
        elif True not in (outcomes := _outcomes(rest, 0)):
            message = f"{gained}, which no existing object meets. Let it pass when the new fields are absent."
            yield site.change("validation-added", message, RULES, index)
        elif outcomes != {True}:
            message = f"{gained}. Check that it passes when the new fields are absent."
            yield site.change("unclassified", message, RULES, index)


def _rules(schema: Schema) -> Iterator[tuple[int, str, Tokens, bool]]:
    for index, entry in enumerate(schema.get(RULES, ())):
        fields = entry if isinstance(entry, dict) else {"rule": entry}
        text = str(fields.get("rule"))
        spend(len(text))
        tokens = [token for token in _TOKEN.findall(text) if not token.startswith("//")]
        yield index, text, [_requoted(token) for token in tokens], bool(fields.get("optionalOldSelf"))


def _ways_to_pass(tokens: Tokens) -> frozenset[tuple[str, ...]]:
    """The operands of the outermost `||`. A rule that has all those of another accepts whatever that one does."""
    parts = [tokens] if len(_split(tokens, "?")) > 1 else _split(tokens, "||")
    return frozenset(map(tuple, parts))


def _requoted(token: str) -> str:
    return f'"{token[1:-1]}"' if token[0] == "'" and '"' not in token else token


def _without_new_fields(tokens: Tokens, old: Schema, new: Schema) -> Tokens | None:
    """The rule as an existing object sees it, with `false` for each `has(NEW)`. None if it reads an existing field."""
    rest: Tokens = []
    at = 0
    while at < len(tokens):
        token, at = tokens[at], at + 1
        if token not in ("self", "oldSelf") or rest[-1:] in (["."], [".?"]):
            rest.append(token)
            continue
        names, start = [], at
        while tokens[at : at + 1] in (["."], [".?"]) and at + 1 < len(tokens) and tokens[at + 2 : at + 3] != ["("]:
            names.append(unescaped(tokens[at + 1]))
            at += 2
        before, after = old, new
        for depth, name in enumerate(names, 1):
            if name not in after.get("properties", {}):
                return None
            if name not in before.get("properties", {}):
                is_last, is_plain = depth == len(names), ".?" not in tokens[start : start + 2 * depth]
                break
            before, after = before["properties"][name], after["properties"][name]
        else:
            return None
        if "additionalProperties" in before:
            return None
        is_absent = "default" not in after["properties"][name]
        if is_absent and is_last and rest[-2:] == ["has", "("] and tokens[at : at + 1] == [")"]:
            rest[-2:], at = ["false"], at + 1
        else:
            rest.append(_ABSENT if is_absent and is_plain else token)
    return rest


def _outcomes(tokens: Tokens, depth: int) -> Outcomes:
    spend(len(tokens))
    if tokens in (["true"], ["false"]):
        return {tokens == ["true"]}
    if not tokens or depth > _DEEPEST:
        return {True, False}
    if len(parts := _split(tokens, "?")) > 1:
        return _choice(parts, depth + 1)
    for operator in ("||", "&&", "==", "!="):
        if len(parts := _split(tokens, operator)) > 1:
            first, *others = (_outcomes(part, depth + 1) for part in parts)
            for other in others:
                first = {_apply(operator, left, right) for left in first for right in other}
            return first
    if tokens[0] == "!":
        return {None if each is None else not each for each in _outcomes(tokens[1:], depth + 1)}
    if (tokens[0], tokens[-1]) == ("(", ")"):
        return _outcomes(tokens[1:-1], depth + 1)
    fails = _ABSENT in tokens and (_LAZY.isdisjoint(tokens) or len(_split(tokens, _ABSENT)) > 1)
    return {None} if fails else {True, False}


def _choice(parts: list[Tokens], depth: int) -> Outcomes:
    tests, branches = _outcomes(parts[0], depth), _split(parts[1], ":")
    if len(parts) != 2 or len(branches) != 2:
        return {None} if tests == {None} else {True, False}
    taken = (_outcomes(branches[0 if test else 1], depth) for test in tests if test is not None)
    return (tests & {None}).union(*taken)


def _apply(operator: str, left: bool | None, right: bool | None) -> bool | None:
    if operator in ("||", "&&") and (decisive := operator == "||") in (left, right):
        return decisive
    if left is None or right is None:
        return None
    return left if operator in ("||", "&&") else (left == right) == (operator == "==")


def _split(tokens: Tokens, operator: str) -> list[Tokens]:
    parts: list[Tokens] = [[]]
    depth = 0
    for token in tokens:
        depth += (token in "([{") - (token in ")]}")
        if depth < 0:
            return [tokens]
        if token == operator and not depth:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts
