"""The `max_completion_length` that the reference needs under TRL's `GRPOTrainer`, with and without diffs."""

import json
import statistics
from collections.abc import Iterator, Sequence
from typing import Any

from benchmarks.harness import Figure
from truegym.core.llm.conversation import Conversation, dump_action
from truegym.core.llm.transcript import get_text
from truegym.core.messages import GymAction, GymObservation
from truegym.core.tasks.levels import DIFFICULTIES
from truegym.envs import registry
from truegym.envs.spec import play

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
TASKS = {"algebra": 100, "config": 100, "skills": 30, "rust": 20, "gui": 20, "crates": 20}
# The frame around a tool's result, and the start of the next reply, in Qwen 2.5's chat template.
RESULT = "\n<|im_start|>user\n<tool_response>\n{}\n</tool_response><|im_end|>\n<|im_start|>assistant\n"


def write_call(action: GymAction) -> str:
    call = json.dumps({"name": action.tool_name, "arguments": dump_action(action)}, ensure_ascii=False)
    return f"<tool_call>\n{call}\n</tool_call>"


def count_completion_tokens(
    tokenizer: Any, first: GymObservation, steps: Sequence[tuple[GymAction, GymObservation]], diffs: bool
) -> int:
    """Every call and every result but the last, which need not fit to be scored. Pictures are extra."""
    conversation = Conversation(type(steps[0][0]), first, diffs=diffs)
    texts = []
    for action, observation in steps:
        conversation.add_action(action)
        conversation.observe(observation)
        [result] = conversation.get_next_messages()
        texts += [write_call(action) + "<|im_end|>", RESULT.format(get_text(result))]
    return sum(len(tokenizer.encode(text)) for text in texts[:-1])


def measure() -> Iterator[Figure]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_pretrained(TOKENIZER)
    for name, tasks in TASKS.items():
        spec = registry.load(name)
        with spec.make() as env:
            for difficulty in DIFFICULTIES:
                rows = []
                for index in range(tasks):
                    first = env.reset(
                        **spec.fresh_arguments, split="train", difficulty=difficulty, index=index
                    )
                    steps = play(env, spec.reference)
                    counts = [
                        count_completion_tokens(tokenizer, first, steps, diffs) for diffs in (False, True)
                    ]
                    rows.append([*counts, len(steps)])
                whole, short, calls = (
                    f"{statistics.median(column):,.0f} / {max(column):,}"
                    for column in zip(*rows, strict=True)
                )
                detail = f"median / most of {tasks} tasks: {whole} tokens; with diffs {short}; {calls} calls"
                yield Figure(f"{name}, {difficulty}: most tokens", max(row[0] for row in rows), detail)
