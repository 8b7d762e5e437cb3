"""Filling a skill's template."""

import pytest

from truegym.core.errors import Refusal
from truegym.envs.skills.templates import fill


@pytest.mark.parametrize(
    ("template", "code"),
    [
        ("df['{c}'].head({n})", "df['price'].head(3)"),
        ("{'a': {'b': {n}}}", "{'a': {'b': 3}}"),
        (r"r'\d{3}-\w{1,2}'", r"r'\d{3}-\w{1,2}'"),
        (r"r'\d{{{n}}}'", r"r'\d{3}'"),
        ("f'{{x}}'", "f'{x}'"),
        ("{c.__class__} {c[0]} {c!r} {n:>9} {}", "{c.__class__} {c[0]} {c!r} {n:>9} {}"),
        ("{nested} {columns}", "{c} ['a', 'b']"),
    ],
)
def test_only_plain_names_are_replaced(template, code):
    assert fill(template, {"c": "price", "n": 3, "nested": "{c}", "columns": ["a", "b"]}) == code


def test_missing_parameters_are_named():
    with pytest.raises(Refusal, match="missing parameter: a, c"):
        fill("{a} {b} {c} {a}", {"b": 1})


def test_a_template_cannot_multiply_a_parameter_without_bound():
    with pytest.raises(Refusal, match="longer than"):
        fill("{a}" * 600, {"a": "x" * 200_000})
