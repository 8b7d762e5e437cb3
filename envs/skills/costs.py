"""What actions cost in characters, and what the reference spends on a chain."""

import json
from collections.abc import Mapping, Sequence

from truegym.envs.skills.tasks.questions import Question


def text_cost(text: str) -> int:
    """A character outside ASCII counts as its bytes, or code packed two letters to one would cost half."""
    return len(text.encode(errors="surrogatepass"))


def call_cost(name: str, params: Mapping[str, object]) -> int:
    return text_cost(name + json.dumps(params, ensure_ascii=False))


def par(questions: Sequence[Question]) -> int:
    """Each template once and a call for each of its questions; the plain code for the others."""
    templates = {question.call.template for question in questions if question.call}
    answers = (call_cost(q.call.name, q.call.params) if q.call else text_cost(q.solution) for q in questions)
    return sum(map(text_cost, templates)) + sum(answers)
