"""Find the patterns that recur among a user's solutions, so that par counts a skill for each."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from truegym.core.errors import Refusal
from truegym.envs.skills.costs import par
from truegym.envs.skills.library import MAX_SKILLS, MAX_TEMPLATE_LENGTH
from truegym.envs.skills.tasks.questions import Call, Question
from truegym.envs.skills.templates import fill

_PIECE = re.compile(r"""(['"])([^'"\\\n]*)\1|\d+\.?\d*|\w+|.""", re.DOTALL)
_PARAMETER_NAMES = "abcdefghijklmnopqrstuvwxyz"

# The code's text in pieces, each with whether it is a value that another question could change.
_Pieces = list[tuple[str, bool]]


def find_calls(questions: Sequence[Question]) -> list[Call | None]:
    """For each question, the call that answers it, where a skill is cheaper than plain code."""
    pieces = [_pieces(question) for question in questions]
    groups: dict[tuple[str | None, ...], list[int]] = defaultdict(list)
    for number, code in enumerate(pieces):
        groups[tuple(None if is_value else text for text, is_value in code)].append(number)
    calls: dict[int, Call] = {}
    recurring = [members for members in groups.values() if len(members) > 1]
    for serial, members in enumerate(recurring[:MAX_SKILLS], 1):
        found = _calls(f"s{serial}", [pieces[number] for number in members])
        plain = [questions[number] for number in members]
        if found and par([replace(q, call=call) for q, call in zip(plain, found, strict=True)]) < par(plain):
            calls.update(zip(members, found, strict=True))
    return [calls.get(number) for number in range(len(questions))]


def _pieces(question: Question) -> _Pieces:
    columns = {column.name for column in question.visible.table}
    pieces: _Pieces = []
    for match in _PIECE.finditer(question.solution):
        if match[1]:
            pieces += [(match[1], False), (match[2], True), (match[1], False)]
        else:
            pieces.append((match[0], match[0][0].isdigit() or match[0] in columns))
    return pieces


def _calls(name: str, solutions: list[_Pieces]) -> list[Call] | None:
    """Places that vary alike share a parameter."""
    places = [tuple(text for text, _ in place) for place in zip(*solutions, strict=True)]
    varying = list(dict.fromkeys(texts for texts in places if len(set(texts)) > 1))
    if len(varying) > len(_PARAMETER_NAMES):
        return None
    names = dict(zip(varying, _PARAMETER_NAMES, strict=False))
    template = "".join("{" + names[texts] + "}" if texts in names else texts[0] for texts in places)
    calls = [
        Call(name, template, {param: texts[number] for texts, param in names.items()})
        for number in range(len(solutions))
    ]
    try:
        # The solutions' own braces, as in an f-string, may read as parameters.
        faithful = [fill(template, call.params) for call in calls] == list(
            map("".join, zip(*places, strict=True))
        )
    except Refusal:
        return None
    return calls if faithful and len(template) <= MAX_TEMPLATE_LENGTH else None
