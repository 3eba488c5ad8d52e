"""Plain patches have a loop of their own. A traced run takes the general way, and must answer the same."""

from hypothesis import given
from hypothesis import strategies as st

from function.fn import FunctionRunner
from tests.compose.harness import GO, NAME, OURS, convert, obj, patch, request, string, template, transform

SPEC = {"text": "a", "long": "x" * 300, "number": 2, "null": None, "map": {"n": 1}, "list": [1, "b"]}
SOURCES = [f"spec.{path}" for path in (*SPEC, "absent", "text.below", "list[1]", "list[5]")]
TARGETS = ["spec.new", "spec.map", "spec.map.n", "spec.text.below", "spec.list", "spec.list[3]", "spec.list[*]", "kind"]
TRANSFORMS = [string("Format", fmt="%v!"), convert("string"), transform("math", type="Multiply", multiply=2)]

patches = st.builds(
    lambda source, target, transforms, **more: patch(source, target, *transforms, **more),
    st.sampled_from(SOURCES),
    st.sampled_from(TARGETS),
    st.lists(st.sampled_from(TRANSFORMS), max_size=2),
    required=st.sampled_from([False, False, True]),
    merge=st.sampled_from([None, None, "MergeObjects", "ForceMergeObjectsAppendArrays"]),
)


@given(st.lists(patches, max_size=4), st.sampled_from([GO, OURS]), st.booleans(), st.booleans())
def test_a_traced_run_answers_the_same(written, header, exists, has_base):
    built = request(
        template(*written, base=obj(spec=SPEC) if has_base else None),
        spec=SPEC,
        header=header,
        observed={NAME: obj(spec={"new": "live"})} if exists else None,
        desired={NAME: obj(spec=SPEC)},
    )
    plain, traced = (FunctionRunner(tracing=tracing).answer(built) for tracing in (False, True))
    assert plain.crash is None
    assert (plain.wire, plain.notices) == (traced.wire, traced.notices)
