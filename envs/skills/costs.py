"""What actions cost in characters, and what the reference spends on a chain."""

import json
from collections.abc import Mapping, Sequence

from truegym.envs.skills.questions import Question


def call_cost(name: str, params: Mapping[str, object]) -> int:
    return len(name) + len(json.dumps(params, ensure_ascii=False))


def par(questions: Sequence[Question]) -> int:
    """Each template once and a call for each of its questions; the plain code for the others."""
    templates = {question.call.template for question in questions if question.call}
    answers = (call_cost(q.call.name, q.call.params) if q.call else len(q.solution) for q in questions)
    return sum(map(len, templates)) + sum(answers)
