"""Compiling a Secret's `generate`."""

import re

from function.compose.compiler.context import Compiler
from function.compose.plan.resources import GeneratedKey
from function.input.resources import Resource
from function.kube.objects import API_VERSION, KIND
from function.kube.secrets import KEY_PATTERN
from function.kube.wrapping import WRAPPED_KIND
from function.step.notices import Place
from function.values import limits
from function.values.document import ABSENT, Document
from function.values.fieldpath import FieldPath
from function.values.hints import quote

_LONGEST_ALPHABET = 256
_RANGE = re.compile(r"[a-z]-[a-z]|[A-Z]-[A-Z]|[0-9]-[0-9]")


def compile_generated(compiler: Compiler, place: Place, spec: Resource) -> tuple[GeneratedKey, ...]:
    if not spec.generate:
        return ()
    written = Document(spec.base or spec.template or {})
    if written.text(WRAPPED_KIND) == "Secret":
        compiler.invalid(place, "cannot go in an Object, whose spec anyone can read. Compose the Secret itself.")
    elif (written.text(API_VERSION), written.text(KIND)) != ("v1", "Secret"):
        compiler.invalid(place, 'needs a base or template with "apiVersion: v1" and "kind: Secret".')
    keys = []
    for key, settings in sorted(spec.generate.items()):
        at = (*place, key)
        alphabet = "".join(dict.fromkeys(settings.alphabet))
        if not KEY_PATTERN.fullmatch(key):
            compiler.invalid(at, 'is no key of a Secret, which has only letters, digits, "-", "_" and ".".')
        if any(written.peek(FieldPath.of(section, key)) is not ABSENT for section in ("data", "stringData")):
            compiler.invalid(at, "is a key that the Secret already has. Remove one of them.")
        if not 0 < settings.length <= limits.GENERATED_CHARACTERS:
            compiler.invalid((*at, "length"), f"must be from 1 to {limits.GENERATED_CHARACTERS:,}.")
        if not 2 <= len(alphabet) <= _LONGEST_ALPHABET:
            compiler.invalid(
                (*at, "alphabet"), f"needs from two to {_LONGEST_ALPHABET} different characters, each written out."
            )
        elif ranges := [each for each in _RANGE.findall(settings.alphabet) if each[0] < each[2]]:
            problem = f"has no ranges, so {quote(ranges[0])} would be only three characters."
            compiler.invalid((*at, "alphabet"), f'{problem} Write each one out, and put a "-" last.')
        keys.append(GeneratedKey(at, key, settings.length, alphabet))
    return tuple(keys)
