"""Find the patterns that recur among a user's solutions, so that par counts a skill for each."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from string import ascii_lowercase

from truegym.core.errors import Refusal
from truegym.envs.skills.child.frames import list_columns
from truegym.envs.skills.library import MAX_SKILLS, MAX_TEMPLATE_LENGTH
from truegym.envs.skills.pricing.prices import Prices
from truegym.envs.skills.tasks.questions import Call, Chain, Question
from truegym.envs.skills.templates import fill

_TOKEN = re.compile(r"""(['"])([^'"\\\n]*)\1|\d+\.?\d*|\w+|.""", re.DOTALL)

# The tokens of a solution, each with whether it is a value that another question could change.
_Tokens = list[tuple[str, bool]]


def add_calls(questions: list[Question]) -> Chain:
    """Give each question a call that answers it, where a skill is cheaper than plain code."""
    tokens = [_tokenize(question) for question in questions]
    groups: dict[tuple[str | None, ...], list[int]] = defaultdict(list)
    for number, code in enumerate(tokens):
        groups[tuple(None if is_value else text for text, is_value in code)].append(number)
    chain, price = dict(enumerate(questions)), Prices.for_chain(questions).price_reference
    recurring = [members for members in groups.values() if len(members) > 1]
    for serial, members in enumerate(recurring[:MAX_SKILLS], 1):
        if calls := _make_calls(f"s{serial}", [tokens[number] for number in members]):
            called = [replace(questions[n], call=call) for n, call in zip(members, calls, strict=True)]
            if price(called) < price([questions[n] for n in members]):
                chain.update(zip(members, called, strict=True))
    return tuple(chain.values())


def _tokenize(question: Question) -> _Tokens:
    columns = {column.name for column in list_columns(question.visible.table)}
    tokens: _Tokens = []
    for match in _TOKEN.finditer(question.solution):
        if match[1]:
            tokens += [(match[1], False), (match[2], True), (match[1], False)]
        else:
            tokens.append((match[0], match[0][0].isdigit() or match[0] in columns))
    return tokens


def _make_calls(name: str, solutions: list[_Tokens]) -> list[Call] | None:
    """Make one template for all the solutions. Places that vary in the same way share a parameter."""
    places = [tuple(text for text, _ in place) for place in zip(*solutions, strict=True)]
    varying = list(dict.fromkeys(texts for texts in places if len(set(texts)) > 1))
    names = dict(zip(varying, ascii_lowercase, strict=False))
    template = "".join("{" + names[texts] + "}" if texts in names else texts[0] for texts in places)
    if len(varying) > len(names) or len(template) > MAX_TEMPLATE_LENGTH:
        return None
    params = [{param: texts[number] for texts, param in names.items()} for number in range(len(solutions))]
    # The solutions' own braces, as in an f-string, may be mistaken for parameters.
    with suppress(Refusal):
        if [fill(template, one) for one in params] == list(map("".join, zip(*places, strict=True))):
            return [Call(name, template, one) for one in params]
    return None
