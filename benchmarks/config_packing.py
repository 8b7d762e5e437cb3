"""The search of the Compose script: cover the pairs that must meet with a given number of networks.

It lists the groups that could fill a network, and then swaps one group at a time. A pair that stays
uncovered gains weight, which drives the search out of local minima.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from random import Random

Group = tuple[str, ...]
# The swaps to try among the groups with at most 0, 1, 2 and 3 pairs that have no reason to meet.
SWAPS = (2_000, 20_000, 5_000, 1_000)
_TABU = 3


def pack(
    joins: Collection[Group],
    bans: Collection[Group],
    online: Collection[str],
    stores: Collection[str],
    room: int,
    count: int,
) -> list[Group] | None:
    """Pairs are sorted. Each of `online` needs a group without a store."""
    names = sorted({name for pair in joins for name in pair})
    needs = {need: index for index, need in enumerate([*sorted(joins), *((name,) for name in online)])}
    for idle, swaps in enumerate(SWAPS):
        groups = list(_list_groups((), names, set(joins), set(bans), room, idle))
        covers = [[needs[need] for need in _list_met(group, stores) if need in needs] for group in groups]
        if chosen := _cover(covers, len(needs), count, swaps):
            return [groups[index] for index in chosen]
    return None


def _list_met(group: Group, stores: Collection[str]) -> Iterator[Group]:
    yield from combinations(group, 2)
    if set(group).isdisjoint(stores):
        yield from combinations(group, 1)


def _list_groups(
    group: Group, rest: Sequence[str], joins: set[Group], bans: set[Group], room: int, idle: int
) -> Iterator[Group]:
    if len(group) == room:
        yield group
        return
    for at, name in enumerate(rest):
        pairs = {(member, name) for member in group}
        if (left := idle - len(pairs - joins)) >= 0 and pairs.isdisjoint(bans):
            yield from _list_groups((*group, name), rest[at + 1 :], joins, bans, room, left)


def _cover(covers: Sequence[Sequence[int]], needs: int, count: int, swaps: int) -> list[int] | None:
    rng, options = Random(0), defaultdict(list)
    for index, cover in enumerate(covers):
        for need in cover:
            options[need].append(index)
    if len(options) < needs:
        return None
    chosen = rng.choices(range(len(covers)), k=count)
    times, weights = Counter(need for index in chosen for need in covers[index]), [1] * needs
    dropped: list[int] = []
    for _ in range(swaps):
        if not (unmet := [need for need in range(needs) if not times[need]]):
            return chosen
        for need in unmet:
            weights[need] += 1
        # The newest group is last, and stays.
        worst = min(chosen[:-1], key=lambda one: sum(weights[n] for n in covers[one] if times[n] == 1))
        chosen.remove(worst)
        times.subtract(covers[worst])
        dropped = [worst, *dropped][:_TABU]
        gain = [0 if times[need] else weights[need] for need in range(needs)].__getitem__
        fresh = (one for one in options[rng.choice(unmet)] if one not in dropped)
        chosen.append(max(fresh, key=lambda one: sum(map(gain, covers[one])), default=worst))
        times.update(covers[chosen[-1]])
    return None
