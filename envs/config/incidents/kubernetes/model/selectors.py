"""Selectors over the labels of pods, namespaces and nodes."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from truegym.envs.config.incidents.kubernetes.model.objects import Body, Invalid

Labels = Mapping[str, str]

_INTEGER = re.compile(r"[-+]?[0-9]{1,18}")
_VALUE = re.compile(r"([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?")
_KEY = re.compile(r"([a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?")


class Condition(NamedTuple):
    key: str
    operator: str
    values: tuple[str, ...] = ()

    def is_met(self, labels: Labels) -> bool:
        value = labels.get(self.key)
        if self.operator in ("In", "NotIn"):
            return (value in self.values) == (self.operator == "In")
        if self.operator in ("Exists", "DoesNotExist"):
            return (value is not None) == (self.operator == "Exists")
        if value is None or not _INTEGER.fullmatch(value):
            return False
        bound = int(self.values[0])
        return int(value) > bound if self.operator == "Gt" else int(value) < bound


@dataclass(frozen=True, slots=True)
class Selector:
    """With no conditions, it matches everything."""

    conditions: tuple[Condition, ...] = ()

    def matches(self, labels: Labels) -> bool:
        return all(condition.is_met(labels) for condition in self.conditions)


def require_labels(labels: Labels) -> Selector:
    return Selector(tuple(Condition(key, "In", (value,)) for key, value in labels.items()))


def read_selector(body: Body) -> Selector:
    exact = require_labels(body.get("matchLabels", {})).conditions
    return Selector(exact + read_conditions(body.get("matchExpressions", ())))


def read_conditions(expressions: Iterable[Body]) -> tuple[Condition, ...]:
    conditions = tuple(Condition(e["key"], e["operator"], tuple(e.get("values", ()))) for e in expressions)
    for key, operator, values in conditions:
        check_key(key)
        if operator in ("Gt", "Lt"):
            if len(values) != 1 or not _INTEGER.fullmatch(values[0]):
                raise Invalid(f"the operator {operator} needs one whole number")
        elif not operator:
            raise Invalid(f"the expression for {key!r} needs an operator")
        elif bool(values) != (operator in ("In", "NotIn")):
            raise Invalid(f"the operator {operator} {'takes no' if values else 'needs'} values")
        elif not all(map(_VALUE.fullmatch, values)):
            raise Invalid(f"the expression for {key!r} has a value that no label can have")
    return conditions


def check_key(key: str) -> None:
    if not _KEY.fullmatch(key):
        raise Invalid(f"{key!r} is not a valid label key")
