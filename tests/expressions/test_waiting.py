import pytest

from function.expressions.model import MissingError, PendingError
from tests.expressions.evaluating import awaited, evaluate

VARIABLES = {"r": awaited({"a": {"status": None, "ids": [{}]}, "none": None}, "r"), "xr": {"key": "none"}}


@pytest.mark.parametrize(
    ("source", "path"),
    [
        ("r.b.status", "r.b"),
        ("r.a.status.id.deeper", "r.a.status.id"),
        ("r.a.status[xr.key]", "r.a.status.?"),
        ("r.a[xr.key]", "r.a.?"),
        ("r[xr.key].id", "r.?"),
        ("r.a.ids[1]", "r.a.ids[1]"),
        ("r.a.ids.map(x, x.id)", "r.a.ids[0].id"),
        ("r.a.ids.filter(x, has(x.id))[0].id", "r.a.ids.?"),
        ("r.a.ids.map(x, 1).sortBy(x, x)[1]", "r.a.ids.?"),
        ("r.a.filter(key, key == 'b')[0]", "r.a.?"),
        ("has(r.b.status)", "r.b"),
        ("r.b + r.c", "r.b"),
        ("r.b || false", "r.b"),
        ("r.b ? xr.guarded : 1", "r.b"),
        ("cel.bind(x, r.b, [x, x])", "r.b"),
        ("when(true, r.b)", "r.b"),
        ("when(r.b, xr.guarded)", "r.b"),
        ("r.a.ids.transformList(i, x, x.id)", "r.a.ids[0].id"),
        ("r.a.ids.transformList(i, x, i)[1]", "r.a.ids.?"),
        ("r.transformMap(k, v, k == 'a', v.id)", "r.a.id"),
        ("r.a.ids.transformMapEntry(i, x, {x.id: i})", "r.a.ids[0].id"),
        ("url(r.b).getHost()", "r.b"),
        ("[1, r.b].sum()", "r.b"),
    ],
)
def test_a_wait_names_its_path(source, path):
    with pytest.raises(PendingError) as raised:
        evaluate(source, **VARIABLES)
    assert str(raised.value) == path


@pytest.mark.parametrize(
    "source",
    [
        "r.b + xr.typo",
        "xr.typo + r.b",
        "r.b || xr.typo",
        "xr.typo && r.b",
        "[r.b, r.c, xr.typo]",
        "{r.b: xr.typo}",
        "r.b.c[xr.typo]",
        "r.b.replace(r.c, xr.typo)",
        "r.b.?c.orValue(xr.typo)",
        "cel.bind(x, r.b, x + xr.typo)",
        *(
            f"[1, 2].{macro}(x, x == 1 ? r.b : xr.typo)"
            for macro in ["map", "filter", "all", "exists", "exists_one", "sortBy"]
        ),
        *(
            f"[1, 2].{macro}(i, x, x == 1 ? r.b : xr.typo)"
            for macro in ["all", "exists", "existsOne", "transformList", "transformMap", "transformMapEntry"]
        ),
    ],
)
def test_a_typo_never_hides_behind_a_wait(source):
    with pytest.raises(MissingError, match=r"xr\.typo") as raised:
        evaluate(source, **VARIABLES)
    assert not isinstance(raised.value, PendingError)


@pytest.mark.parametrize(
    "source",
    [
        "r.b || true",
        "when(false, r.b).orValue(true)",
        "when(true, r.?b).orValue(true)",
        "[1, 2].exists(i, x, i == 1 || r.b)",
        "!(r.b && false)",
        "[1, 2].exists(x, x == 2 || r.b)",
        "!has(r.a.status.id)",
        "r.a.status.?id.orValue(true)",
        "r.?b.status.id.orValue(true)",
        "r.a.ids[?1].orValue(true)",
    ],
)
def test_what_is_decided_does_not_wait(source):
    assert evaluate(source, **VARIABLES) is True


def test_a_list_made_from_a_settled_one_does_not_wait():
    with pytest.raises(MissingError) as raised:
        evaluate("[1].filter(x, x == size(r.a))[0]", **VARIABLES)
    assert not isinstance(raised.value, PendingError)
