"""The words that cost one token however long they are: those of Python, pandas and NumPy, and a chain's own.

There are only a few thousand, so choosing one says little. Any other word could be code in disguise.
"""

import builtins
import inspect
import keyword
import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from operator import attrgetter

import numpy as np
import pandas as pd

from truegym.envs.skills.child.frames import list_columns
from truegym.envs.skills.pricing.tokens import WORD
from truegym.envs.skills.tasks.questions import SHOWN_ROWS, Question

_MODULES = """bisect calendar collections datetime decimal fractions functools heapq itertools json math
numpy numpy.linalg operator pandas pandas.api.types pandas.api.typing re statistics string"""
_ACCESSORS = attrgetter("str", "cat")
# What the code is given, and values of options that the signatures don't spell out.
_OTHER_WORDS = """df pd np result self api linalg offsets coerce ignore stable mergesort quicksort dense
average neither both inner outer cross records linear lower higher nearest midpoint category Int64 Float64
boolean"""


@cache
def load_library_words() -> frozenset[str]:
    words = {*keyword.kwlist, *keyword.softkwlist, *_MODULES.split(), *_OTHER_WORDS.split()}
    modules = [builtins, *map(import_module, _MODULES.split())]
    members = [
        (name, getattr(module, name))
        for module in modules
        for name in getattr(module, "__all__", None) or dir(module)
        if not name.startswith("_")
    ]
    dates = pd.Series(np.array([], "datetime64[us]"))
    accessors = [*_ACCESSORS(pd.Series), type(dates.dt), type((dates - dates).dt)]
    for owner in {*accessors, *(member for _, member in members if isinstance(member, type))}:
        members += [item for base in owner.__mro__ for item in vars(base).items() if item[0][0] != "_"]
    for name, member in {id(member): (name, member) for name, member in members}.values():
        words.update(_list_parameters(member.__init__ if isinstance(member, type) else member), [name])  # type: ignore[misc]
    return frozenset(words.union(name for name, _ in members))


def _list_parameters(function: object) -> Sequence[str]:
    """`inspect.signature` would take a second over so many functions."""
    if not callable(function):
        return ()
    function = inspect.unwrap(function)
    if inspect.isfunction(function):
        code = function.__code__
        return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return re.findall(r"(\w+)=", getattr(function, "__text_signature__", None) or "")


def collect_words(questions: Sequence[Question]) -> frozenset[str]:
    """Return the words and labels that the questions show, and those that their solutions need."""
    texts = {text for question in questions for text in _list_texts(question)}
    return frozenset(texts.union(WORD.findall(" ".join(texts))))


def _list_texts(question: Question) -> Iterator[str]:
    yield from WORD.findall(f"{question.description} {question.example} {question.solution}")
    yield from WORD.findall(question.handbook)
    for name, _, cells in list_columns(question.visible.table):
        yield name
        yield from (cell for cell in cells[:SHOWN_ROWS] if isinstance(cell, str))
