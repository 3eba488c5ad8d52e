"""Hides the values that `generate` made in this render. Anyone who knows the XR's name could make them again."""

import base64
from collections.abc import Iterator

from function.compose.runtime.state import Run
from function.step.secrets import SHORTEST, SentSecrets, spellings
from function.step.trace import Cause
from function.tools.pipeline.objects.cluster import STAND_IN
from function.tools.pipeline.runner import Outcome
from function.tools.provenance.redaction import Redactor
from function.values import Json
from function.values.document import Document
from function.values.go.strings import decode_base64_partly


def without_generated(documents: list[Json], outcomes: list[Outcome]) -> list[Json]:
    """What takes their place is not base64, so an API server refuses the Secret."""
    made = {value for each in outcomes for value in _made(each)}
    if not made:
        return documents
    redactor = Redactor(())
    # A short value could be any other field's too.
    redactor.learn([*spellings(each for each in made if len(each) >= SHORTEST)])
    redactor.learn([base64.b64encode(each).decode() for each in made])
    return [redactor.value(each) for each in documents]


def _made(outcome: Outcome) -> Iterator[bytes]:
    for _, answer in outcome.steps:
        if isinstance(run := answer.run, Run) and run.trace:
            stored = set(SentSecrets(run.request).values()) - {STAND_IN}
            for write in run.trace.writes:
                if write.cause is Cause.GENERATED and write.path:
                    value, _ = decode_base64_partly(Document(write.after).text(write.path))
                    if value and value not in stored:
                        yield value
