"""What actions cost in characters: for `total_tokens`, the classic rubric and the length of a chain."""

import json
from collections.abc import Mapping, Sequence

from truegym.envs.skills.tasks.questions import Question


def compute_text_cost(text: str) -> int:
    """Count UTF-8 bytes. Otherwise, packing two letters into one wide character would halve the cost."""
    return len(text.encode(errors="surrogatepass"))


def compute_call_cost(name: str, params: Mapping[str, object]) -> int:
    return compute_text_cost(name + json.dumps(params, ensure_ascii=False))


def compute_par(questions: Sequence[Question]) -> int:
    """The reference's characters. Released chains grow until this is small, so it must not change."""
    calls = [question.call for question in questions if question.call]
    texts = [*{call.template for call in calls}, *(q.solution for q in questions if not q.call)]
    return sum(map(compute_text_cost, texts)) + sum(compute_call_cost(c.name, c.params) for c in calls)
