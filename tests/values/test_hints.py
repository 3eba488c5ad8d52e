import pytest

from function.values.hints import name_some, quote, suggest


@pytest.mark.parametrize(
    ("value", "expected"),
    [(80.0, "80"), (None, "null"), ("é\n", '"é\\n"'), ("\x9b", '"\\x9b"'), ("a" * 500, '"' + "a" * 119 + "...")],
)
def test_a_quote_is_short_and_safe_to_print(value, expected):
    assert quote(value) == expected


def test_the_nearest_choice_is_suggested_or_else_all():
    assert suggest("REPLCE", ["Replace", "Join"]) == ' Did you mean "Replace"?'
    assert suggest("zzz", ["Replace", "Join"]) == ' Use one of "Replace", "Join".'
    assert suggest("zzz", []) == ""


def test_a_long_list_of_names_is_cut_short():
    assert name_some(map(str, range(15))).endswith('"11" and 3 more')
