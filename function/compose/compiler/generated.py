"""Compiling a Secret's `generate`."""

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

_LONGEST_ALPHABET = 256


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
        keys.append(GeneratedKey(at, key, settings.length, alphabet))
    return tuple(keys)
