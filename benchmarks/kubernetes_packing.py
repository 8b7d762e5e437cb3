"""Two searches for a packing in which no two pods of an app share a node: an exact one, and one by swaps."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import le, sub
from random import Random

Amounts = tuple[int, ...]
# The apps on one node, as a bit mask, and the room that they leave there.
Filling = tuple[int, Amounts]


@dataclass
class Packing:
    """Apps and nodes are given by their index. A packing is the mask of the apps on each node."""

    sizes: Sequence[Amounts]
    replicas: Sequence[int]
    rooms: Sequence[Amounts]
    # Whether the rules let these apps be all that is on the node.
    allows: Callable[[int, int], bool]
    zones: Sequence[str]
    # The apps whose pods may not share a zone.
    spread: int
    # The work of the last search: its steps, and the fillings that it listed.
    steps: int = 0
    tried: int = 0

    def search(self, max_steps: int) -> Iterator[dict[int, int]]:
        """Fill the node with the fewest fillings left, and strike those that the others then can't have."""
        spare = tuple(map(sum, zip(*self.rooms, strict=True)))
        for size, count in zip(self.sizes, self.replicas, strict=True):
            spare = tuple(left - count * one for left, one in zip(spare, size, strict=True))
        self.steps = self.tried = 0
        options = {node: self._list_fillings(node, spare) for node in range(len(self.rooms))}
        return self._extend(options, self.replicas, spare, max_steps)

    def _list_fillings(self, node: int, spare: Amounts) -> list[Filling]:
        """The tightest come first."""
        room = self.rooms[node]
        fillings = [(0, room)]
        for app, size in enumerate(self.sizes):
            fillings += [
                (apps | 1 << app, tuple(map(sub, left, size)))
                for apps, left in fillings
                if all(map(le, size, left))
            ]
        self.tried += len(fillings)
        kept = [
            (apps, left) for apps, left in fillings if all(map(le, left, spare)) and self.allows(node, apps)
        ]
        return sorted(
            kept, key=lambda one: sum((a / (b or 1)) ** 2 for a, b in zip(one[1], spare, strict=True))
        )

    def _extend(
        self, options: Mapping[int, list[Filling]], waiting: Sequence[int], spare: Amounts, max_steps: int
    ) -> Iterator[dict[int, int]]:
        if (narrowed := _propagate(options, waiting, spare)) is None:
            return
        if not narrowed:
            yield {}
            return
        node = min(narrowed, key=lambda one: len(narrowed[one]))
        for apps, left in narrowed.pop(node):
            if self.steps >= max_steps:
                return
            self.steps += 1
            rest = {
                other: [one for one in listed if not one[0] & apps & self.spread]
                if apps & self.spread and self.zones[other] == self.zones[node]
                else listed
                for other, listed in narrowed.items()
            }
            still = [count - (apps >> app & 1) for app, count in enumerate(waiting)]
            for packing in self._extend(rest, still, tuple(map(sub, spare, left)), max_steps):
                yield packing | {node: apps}

    def swap(self, rng: Random, max_steps: int) -> dict[int, int] | None:
        """A tabu search, which always makes the best move or swap of a pod from an overfull node."""
        nodes, apps = range(len(self.rooms)), range(len(self.sizes))
        packing, tabu, costs = dict.fromkeys(nodes, 0), {}, {}
        for app in apps:
            for node in sorted(nodes, key=lambda one: (packing[one].bit_count(), rng.random()))[
                : self.replicas[app]
            ]:
                packing[node] |= 1 << app

        def rate(node: int, here: int) -> float:
            if (node, here) not in costs:
                used = zip(*(self.sizes[app] for app in apps if here >> app & 1), strict=True)
                excess = (
                    max(0, sum(one) / (room or 1) - 1)
                    for one, room in zip(used, self.rooms[node], strict=False)
                )
                costs[node, here] = sum(excess) + 0.2 * (not self.allows(node, here))
            return costs[node, here]

        def count_clashes(state: Mapping[int, int]) -> int:
            seen, clashes = dict.fromkeys(self.zones, 0), 0
            for node, here in state.items() if self.spread else ():
                clashes += (seen[self.zones[node]] & here & self.spread).bit_count()
                seen[self.zones[node]] |= here
            return clashes

        for self.steps in range(max_steps + 1):
            clashes = count_clashes(packing)
            if not (bad := [node for node in nodes if clashes or rate(node, packing[node])]):
                return packing
            node, moves = rng.choice(bad), []
            for other in nodes:
                here, there = packing[node], packing[other]
                before = rate(node, here) + rate(other, there)
                gives = [1 << app for app in apps if (here & ~there) >> app & 1]
                takes = [1 << app for app in apps if (there & ~here) >> app & 1]
                for moved in (give | take for give in gives for take in (0, *takes)):
                    if tabu.get((node, here ^ moved), 0) <= self.steps:
                        change = {node: here ^ moved, other: there ^ moved}
                        cost = rate(node, here ^ moved) + rate(other, there ^ moved) - before
                        cost += (
                            0.2 * (count_clashes(packing | change) - clashes) if moved & self.spread else 0
                        )
                        moves.append((cost, rng.random(), change))
            for changed, here in min(moves)[2].items() if moves else ():
                tabu[changed, packing[changed]] = self.steps + 30
                packing[changed] = here
        return None


def _propagate(
    options: Mapping[int, list[Filling]], waiting: Sequence[int], spare: Amounts
) -> dict[int, list[Filling]] | None:
    """Strike fillings that waste too much, or that leave an app with too many or too few nodes."""
    narrowed = dict(options)
    while all(narrowed.values()):
        may, must, least = {}, {}, {}
        for node, listed in narrowed.items():
            may[node], must[node] = 0, -1
            for apps, _ in listed:
                may[node], must[node] = may[node] | apps, must[node] & apps
            least[node] = tuple(map(min, zip(*(left for _, left in listed), strict=True)))
        free = spare
        for left in least.values():
            free = tuple(map(sub, free, left))
        scarce = placed = 0
        for app, count in enumerate(waiting):
            most, fewest = (sum(mask >> app & 1 for mask in masks.values()) for masks in (may, must))
            if not fewest <= count <= most:
                return None
            scarce, placed = scarce | (most == count) << app, placed | (fewest == count) << app
        before = sum(map(len, narrowed.values()))
        for node, listed in narrowed.items():
            needed, barred = scarce & may[node], placed & ~must[node]
            limit = tuple(map(sum, zip(free, least[node], strict=True)))
            narrowed[node] = [
                (apps, left)
                for apps, left in listed
                if apps & needed == needed and not apps & barred and all(map(le, left, limit))
            ]
        if sum(map(len, narrowed.values())) == before:
            return narrowed
    return None
