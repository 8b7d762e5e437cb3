"""The Compose script's search: cover the pairs that must meet with a given number of networks.

Two local searches take turns, since each solves layouts that the other misses. One swaps whole groups of
services that mostly talk to each other, and the other swaps single members. In both, a need that stays
unmet gains weight, which drives the search out of local minima.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import combinations
from random import Random

# Sorted names.
Group = tuple[str, ...]
# The moves among groups with no pair that needn't meet, and with at most one.
GROUP_MOVES = (2_000, 10_000)
MEMBER_MOVES = 30_000
_TABU = 3
_HALVE_WEIGHTS_EVERY = 3_000


def pack(
    joins: Collection[Group],
    bans: Collection[Group],
    online: Collection[str],
    stores: Collection[str],
    room: int,
    count: int,
) -> list[Group]:
    """`count` groups, or failing that a few more. Each of `online` needs a group without a store."""
    search = _Search(joins, bans, online, stores, room)
    for idle, moves in enumerate(GROUP_MOVES):
        if found := search.swap_groups(count, idle, moves):
            return found
    moves = MEMBER_MOVES
    while not (found := search.swap_members(count, moves)):
        count, moves = count + 1, MEMBER_MOVES // 10
    return found


class _Search:
    def __init__(
        self,
        joins: Collection[Group],
        bans: Collection[Group],
        online: Collection[str],
        stores: Collection[str],
        room: int,
    ) -> None:
        self._joins, self._bans, self._stores, self._room = set(joins), set(bans), set(stores), room
        self._names = sorted({name for pair in joins for name in pair})
        self._needs = [*sorted(joins), *((name,) for name in online)]
        self._numbers = {need: number for number, need in enumerate(self._needs)}
        self._cover = cache(self._list_met)
        self._rng = Random(0)

    def _list_met(self, group: Group) -> list[int]:
        """The numbers of the needs that a group meets. One that breaks a ban meets none."""
        pairs = list(combinations(group, 2))
        met = [*pairs, *(combinations(group, 1) if self._stores.isdisjoint(group) else ())]
        return [self._numbers[one] for one in met if one in self._numbers] * self._bans.isdisjoint(pairs)

    def _list_groups(self, group: Group, rest: Sequence[str], idle: int) -> Iterator[Group]:
        if len(group) == self._room:
            yield group
            return
        for at, name in enumerate(rest):
            if (left := idle - sum((member, name) not in self._joins for member in group)) >= 0:
                yield from self._list_groups((*group, name), rest[at + 1 :], left)

    def _start(self, count: int) -> None:
        self._layout: list[Group] = []
        self._times, self._weights = [0] * len(self._needs), [1] * len(self._needs)
        self._dropped: list[Group] = []
        while len(self._layout) < count:
            if self._cover(group := tuple(sorted(self._rng.sample(self._names, self._room)))):
                self._add(group)

    def _add(self, group: Group) -> None:
        self._layout.append(group)
        for need in self._cover(group):
            self._times[need] += 1

    def _drop(self, group: Group) -> None:
        self._layout.remove(group)
        self._dropped = [group, *self._dropped][:_TABU]
        for need in self._cover(group):
            self._times[need] -= 1

    def _list_unmet(self) -> list[int]:
        return [need for need, times in enumerate(self._times) if not times]

    def _weigh_loss(self, group: Group) -> int:
        return sum(self._weights[need] for need in self._cover(group) if self._times[need] == 1)

    def swap_groups(self, count: int, idle: int, moves: int) -> list[Group] | None:
        options = defaultdict(list)
        for group in self._list_groups((), self._names, idle):
            for need in self._cover(group):
                options[need].append((group, self._cover(group)))
        if len(options) < len(self._needs):
            return None
        self._start(count)
        for _ in range(moves):
            if not (unmet := self._list_unmet()):
                return self._layout
            for need in unmet:
                self._weights[need] += 1
            # The newest group is last, and stays.
            self._drop(worst := min(self._layout[:-1], key=self._weigh_loss))
            gains = [0 if times else weight for times, weight in zip(self._times, self._weights, strict=True)]
            fresh = (one for one in options[self._rng.choice(unmet)] if one[0] not in self._dropped)
            self._add(max(fresh, key=lambda one: sum(map(gains.__getitem__, one[1])), default=(worst,))[0])
        return None

    def swap_members(self, count: int, moves: int) -> list[Group] | None:
        self._start(count)
        for move in range(1, moves):
            if not (unmet := self._list_unmet()):
                return self._layout
            need = self._rng.choice(unmet)
            gain, _, old, new = max(self._list_swaps(need), default=(-1, 0.0, (), ()))
            if gain >= 0:
                self._drop(old)
                self._add(new)
            self._weights[need] += gain <= 0
            if not move % _HALVE_WEIGHTS_EVERY:
                self._weights = [(weight + 1) // 2 for weight in self._weights]
        return None

    def _list_swaps(self, need: int) -> Iterator[tuple[int, float, Group, Group]]:
        """Each swap that meets the need, with its gain and a number that breaks ties."""
        wanted, times, weights = set(self._needs[need]), self._times, self._weights
        for old in self._layout:
            if len(missing := wanted.difference(old)) == 1:
                own, loss = set(self._cover(old)), self._weigh_loss(old)
                for at in range(self._room):
                    new = tuple(sorted((*old[:at], *missing, *old[at + 1 :])))
                    if need in (cover := self._cover(new)) and new not in self._dropped:
                        gain = sum(weights[one] for one in cover if times[one] == (one in own))
                        yield gain - loss, self._rng.random(), old, new
