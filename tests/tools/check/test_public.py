"""`check` on public Compositions, when a folder of them is beside the checkout."""

import random
import re

from function.tools.analysis.composition import check_composition
from function.tools.files.documents import Reader, Source
from function.tools.files.kinds import is_composition
from function.tools.schemas.catalog import Schemas
from tests.paths import ROOT

CASES = ROOT.parent / "shared/cases"
SOURCE_PATH = re.compile(r"""fromFieldPath: ["']?spec\.(?:parameters\.|resourceConfig\.)?([A-Za-z]{4,})""")


def errors(text, schemas):
    compositions = filter(is_composition, Source("composition.yaml", text).documents())
    findings = [each for document in compositions for each in check_composition(document, schemas)]
    return {each.location.line for each in findings if each.rule.severity == "error"}


def reads_the_xr(lines, number):
    """Judged from the text alone, so that the test does not rest on what it tests."""
    nearby = "".join(lines[max(number - 8, 0) : number + 8])
    return not re.search(r"type: (To|CombineTo|FromEnv|CombineFromEnv)|connectionDetails|environment:", nearby)


if CASES.is_dir():

    def test_a_misspelt_path_is_found_on_its_line():
        chance, found, tried = random.Random(0), 0, 0
        for folder in sorted((CASES / "files").iterdir()):
            schemas = Schemas(Reader().read(str(folder)))
            lines = (folder / "composition.yaml").read_text(encoding="utf-8").splitlines(keepends=True)
            already = errors("".join(lines), schemas)
            candidates = [
                (number, match)
                for number, line in enumerate(lines)
                if (match := SOURCE_PATH.search(line.partition("#")[0]))
                and number + 1 not in already
                and reads_the_xr(lines, number)
            ]
            chosen = chance.sample(candidates, min(len(candidates), 6))
            for number, match in chosen:
                at = chance.randrange(match.start(1) + 1, match.end(1))
                lines[number] = f"{lines[number][:at]}q{lines[number][at:]}"
            found += len({number + 1 for number, _ in chosen} & errors("".join(lines), schemas))
            tried += len(chosen)
        assert tried >= 100
        assert found >= 0.95 * tried
