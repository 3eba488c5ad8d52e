import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from function.tools.files.writer import to_yaml
from tests.tools.manifests import parsed

LOOKALIKES = ["y", "No", "~", "", "=", "<<", "1e3", "0o7", "089", "1_0", "22:22", "2024-01-01", ".inf", "a\n\n", " a\n"]


@given(st.sampled_from(LOOKALIKES) | st.text() | st.text("01e.:_-+xn \n\t#\x1b\x85\x9b\u2028"))
def test_a_string_reads_back_under_both_sets_of_rules(text):
    documents = [{text: text}, {"list": [text]}]
    written = to_yaml(documents)
    assert parsed(written) == documents
    assert list(yaml.safe_load_all(written)) == documents
    assert not any(character < " " or "\x7f" <= character <= "\x9f" for character in written.replace("\n", ""))


@pytest.mark.parametrize(
    ("number", "text"),
    [(3.0, "3"), (1e15, "1000000000000000"), (0.25, "0.25"), (1234567.5, "1.2345675e+06"), (1e-7, "1e-07")],
)
def test_numbers_are_written_as_go_writes_them(number, text):
    assert to_yaml([{"a": number}]) == f"---\na: {text}\n"


def test_keys_are_in_natural_order():
    keys = ["_z", "1", "B", "a", "a-b", "a2", "a10", "ab"]
    assert list(parsed(to_yaml([dict.fromkeys(sorted(keys))]))[0]) == keys
