"""Values and requests made from a fuzzer's bytes. Any bytes will do, and a small change to them is a small change."""

from function.input import observations, patches, transforms
from tests.compose import harness as build

KEYS = ("a", "b", "kind", "apiVersion", "metadata", "name", "labels", "conditions", "type", "status", "", "*")
PATHS = (
    *("spec.a", "spec.b", "spec", "spec.a.b", "spec.a[0]", "spec.a[*]", "spec.a[*].b", "spec[*][*]", "spec.b[2].a"),
    *("status", "status.a", "metadata", "metadata.name", "metadata.labels", "metadata.ownerReferences[0]"),
    *("kind", "apiVersion", "name", "a", "[0]", "[*]", ""),
)
TEXTS = ("", "a", "1", "1.5Gi", "true", "NaN", "/w==", "null", "[1]", '{"a":1}', "%s", "%d-%v", "%q", "(a)|b", "é")
NUMBERS = (0.0, 1.0, -1.0, 1.5, 2.0**63, -(2.0**63), 1e308, 5e-324, float("inf"), float("nan"))


class Draw:
    def __init__(self, data):
        self._bytes = iter(data)

    def below(self, bound):
        return next(self._bytes, 0) % bound

    def pick(self, *choices):
        return choices[self.below(len(choices))]

    def some(self, make, most=3):
        return [make() for _ in range(self.below(most + 1))]

    def text(self, common=TEXTS):
        if self.below(8) < 7:
            return self.pick(*common)
        return bytes(self.some(lambda: self.below(256), 15)).decode(errors="replace")

    def path(self):
        return self.text(PATHS)

    def value(self, depth=3):
        match self.below(6 if depth else 4):
            case 0:
                return self.text()
            case 1:
                return self.pick(*NUMBERS)
            case 2:
                return self.pick(None, True, False)
            case 3:
                return float(self.below(256))
            case 4:
                return self.some(lambda: self.value(depth - 1))
        return self.mapping(depth - 1)

    def mapping(self, depth=3):
        return dict(self.some(lambda: (self.text(KEYS), self.value(depth))))

    def transform(self):
        match self.below(5):
            case 0:
                return build.convert(self.pick(*transforms.VALUE_TYPES), self.pick(*transforms.CONVERT_FORMATS))
            case 1:
                return {"type": "map", "map": {"a": self.value(), **self.mapping()}}
            case 2:
                kind = self.pick(*transforms.PATTERN_TYPES)
                patterns = [{"type": kind, kind: self.text(), "result": self.value()}]
                return build.transform("match", patterns=patterns, fallbackTo=self.pick(*transforms.FALLBACKS))
            case 3:
                kind = self.pick(*transforms.MATH_TYPES)
                return build.transform("math", type=kind, **{kind[0].lower() + kind[1:]: self.pick(*NUMBERS)})
        text = self.text()
        return build.string(
            self.pick(*transforms.STRING_TYPES),
            convert=self.pick(*transforms.STRING_CONVERSIONS),
            fmt=text,
            trim=text,
            regexp={"match": text},
            join={"separator": text},
            replace={"search": text, "replace": self.text()},
        )

    def patch(self, types=patches.PATCH_TYPES):
        kind, steps = self.pick(*types), self.some(self.transform)
        options = {"type": kind, "merge": self.pick(None, *patches.TARGET_POLICIES), "required": self.below(8) == 7}
        if kind.startswith("Combine"):
            return build.combine([self.path(), self.path()], self.text(("%v%v",)), self.path(), *steps, **options)
        return build.patch(self.path(), self.path(), *steps, **options)

    def check(self):
        wanted = {"matchString": "a", "matchInteger": 1, "matchCondition": {"type": "Ready", "status": "True"}}
        return {"type": self.pick(*observations.READINESS_TYPES), "fieldPath": self.path(), **wanted}

    def resource(self):
        return build.obj(spec={"a": self.value(), "b": self.value()}) | self.mapping()

    def request(self):
        template = build.template(
            *self.some(self.patch),
            base=self.resource() if self.below(4) < 3 else None,
            readinessChecks=self.some(self.check, 1),
            connectionDetails=self.some(lambda: {"name": "a", "fromFieldPath": self.path()}, 1),
        )
        step = build.step_input(
            template,
            header=self.pick(build.GO, build.OURS),
            environment={"patches": self.some(self.patch, 1)},
            writeConnectionSecretToRef={"patches": self.some(lambda: self.patch(patches.SECRET_PATCH_TYPES), 1)},
        )
        if self.below(8) == 7:
            self._spoil(step)
        return build.request(
            input=step,
            xr=build.composite({"a": self.value(), "b": self.value(), "crossplane": {}}, uid="1") | self.mapping(),
            observed=dict(self.some(lambda: (build.NAME, self.resource()), 1)),
            desired=dict(self.some(lambda: (build.NAME, self.resource()), 1)),
            env=self.mapping(),
        )

    def _spoil(self, holder):
        """Put any value at any place."""
        key = self.pick(*(holder if type(holder) is dict else range(len(holder))))
        if type(holder[key]) in (dict, list) and holder[key] and self.below(4):
            self._spoil(holder[key])
        else:
            holder[key] = self.value()
