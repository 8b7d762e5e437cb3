"""Who calls whom and who must stay apart, drawn around a hidden layout of networks that satisfies both.

The hidden networks are full and share few pairs, so a layout with as few of them can waste almost nothing.
The calls are dense enough that most groups which could fill a network belong to no such layout. Finding one
therefore takes a large search, while drawing it takes none.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random

from truegym.envs.config.incidents.compose.generator.levels import Level
from truegym.envs.config.incidents.compose.needs import ROOM, Pair

# The members of each network.
Layout = list[set[str]]

# Of the pairs that share no hidden network. Each ban rules out wrong turns, so more would be easier.
_APART_SHARE = 0.25
_OUTWARD_APPS = 4
# In planting, a pair that already shares a network costs 1. These weigh a service's networks, and chance.
_BALANCE, _NOISE = 0.3, 0.5


@dataclass(frozen=True, slots=True)
class Topology:
    calls: list[Pair]
    # Pairs that share a network only because a locked file attaches both to one.
    attached: list[Pair]
    apart: list[Pair]
    # Pairs that could be kept apart too, and that no requirement lists.
    strangers: list[Pair]
    # Each of these can be on a network without a store, and so have a route out. The first two need one.
    outward: list[str]
    solution: Layout
    # Every call works in it, but it takes too many networks.
    start: Layout


def draw_topology(rng: Random, level: Level, apps: Sequence[str], stores: Sequence[str]) -> Topology:
    """Calls go from earlier to later services. The first may be yet to come, and the second is online."""
    while not (topology := _try_topology(rng, level, apps, stores)):
        pass
    return topology


def _try_topology(rng: Random, level: Level, apps: Sequence[str], stores: Sequence[str]) -> Topology | None:
    services, solution = [*apps, *stores], _plant_layout(rng, level.networks, apps, stores)
    sharing = {pair for net in solution for pair in combinations([s for s in services if s in net], 2)}
    pairs = list(combinations(services, 2))
    strangers = [pair for pair in pairs if pair not in sharing and pair[0] in apps]
    apart = set(rng.sample(strangers, round(_APART_SHARE * len(strangers))))
    # A pair that shares a network without a call hides that network from a search for groups that all talk.
    meeting = [pair for pair in pairs if pair in sharing and pair[0] in apps]
    silent = _draw_disjoint(
        rng, [pair for pair in meeting if apps[0] not in pair], level.attached + level.idle
    )
    calls = [pair for pair in meeting if pair not in silent]
    start = _lay_out_greedily(rng, calls)
    if not apart or len(start) <= level.networks or set().union(*start) != set(services):
        return None
    exposed = [app for app in apps[2:] if any(app in net and net.isdisjoint(stores) for net in solution)]
    return Topology(
        calls=calls,
        attached=silent[: level.attached],
        apart=[pair for pair in strangers if pair in apart],
        strangers=[pair for pair in strangers if pair not in apart],
        outward=[apps[1], *rng.sample(exposed, _OUTWARD_APPS - 1)],
        solution=solution,
        start=start,
    )


def _draw_disjoint(rng: Random, pairs: Sequence[Pair], count: int) -> list[Pair]:
    """Up to `count` pairs, with no service in two."""
    drawn: list[Pair] = []
    for pair in rng.sample(pairs, len(pairs)):
        if len(drawn) < count and all(name not in other for other in drawn for name in pair):
            drawn.append(pair)
    return drawn


def _plant_layout(rng: Random, count: int, apps: Sequence[str], stores: Sequence[str]) -> Layout:
    """Fill each network with services that have not met yet. The front door's first one has no store."""
    met: dict[str, set[str]] = {name: set() for name in apps} | {name: set(stores) for name in stores}
    uses = dict.fromkeys(met, 0)
    layout: Layout = []
    for _ in range(count):
        network: set[str] = set()
        costs = {
            name: _BALANCE * uses[name] + _NOISE * rng.random() for name in (met if layout else apps[1:])
        }
        while len(network) < ROOM:
            chosen = min(costs, key=costs.__getitem__) if layout or network else apps[1]
            network.add(chosen)
            del costs[chosen]
            for name in met[chosen] & costs.keys():
                costs[name] += 1
        for name in network:
            met[name] |= network
            uses[name] += 1
        layout.append(network)
    rng.shuffle(layout)
    return layout


def _lay_out_greedily(rng: Random, calls: Sequence[Pair]) -> Layout:
    """Open a network for a call that has none, and fill it with whoever serves the most other such calls."""
    unserved: dict[str, set[str]] = {name: set() for call in calls for name in call}
    for one, other in calls:
        unserved[one].add(other)
        unserved[other].add(one)
    layout: Layout = []
    for one, other in rng.sample(calls, len(calls)):
        if other in unserved[one]:
            network = {one, other}
            while len(network) < ROOM:
                gains = {name: len(rest & network) for name, rest in unserved.items() if name not in network}
                if not gains[best := max(gains, key=gains.__getitem__)]:
                    break
                network.add(best)
            for name in network:
                unserved[name] -= network
            layout.append(network)
    return layout
