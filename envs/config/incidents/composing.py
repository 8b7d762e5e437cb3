"""Draw the parts of a task so that `validation` and `test` hold combinations that `train` never has."""

from collections.abc import Collection, Mapping, Sequence
from random import Random

from truegym.core.tasks.ids import Split

# For a split, pairs of parts that meet in no other split. Each of its tasks has one of them.
HeldOut = Mapping[str, Sequence[tuple[str, str]]]


def draw_parts(rng: Random, split: Split, parts: Collection[str], count: int, held_out: HeldOut) -> list[str]:
    """Up to `count` different parts. `parts` must include both halves of one of the split's pairs."""
    own = [pair for pair in held_out.get(split, ()) if set(pair) <= set(parts)]
    chosen = list(rng.choice(own)) if split in held_out else []
    barred = [set(pair) for other, pairs in held_out.items() if other != split for pair in pairs]
    for part in rng.sample(sorted(parts), len(parts)):
        if len(chosen) < count and part not in chosen and not any(pair <= {part, *chosen} for pair in barred):
            chosen.append(part)
    return chosen
