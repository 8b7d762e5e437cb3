"""Who calls whom and who must stay apart, drawn around a hidden layout of networks that satisfies both.

Finding such a layout with a given number of networks is a covering by cliques, so it takes search. The
internet is one more vertex: a network that holds it is not `internal`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, islice
from random import Random

from truegym.envs.config.incidents.compose.generator.levels import Level
from truegym.envs.config.incidents.compose.generator.search import Layout, Search
from truegym.envs.config.incidents.compose.needs import Pair

INTERNET = "internet"
# Of the pairs that share a network in the hidden layout, and of those that don't. Banning all of the latter
# would leave no wrong turn to take.
_CALLING_SHARE = 0.8
_FIRST_APART_SHARE = 0.4
_BANS_PER_ROUND = 2
_MAX_ONLINE = 3


@dataclass(frozen=True, slots=True)
class Topology:
    calls: list[Pair]
    apart: list[Pair]
    online: list[str]
    # The services that a locked file puts on a network, each with that network's index.
    pins: list[tuple[str, int]]
    solution: Layout
    # Every call works in it, but it brings together some who must stay apart, such as `breach`.
    start: Layout
    breach: Pair


def draw_topology(rng: Random, level: Level, apps: Sequence[str], stores: Sequence[str]) -> Topology:
    """Calls go from earlier to later services. The first may be yet to come, and the second is online."""
    while not (topology := _try_topology(rng, level, apps, stores)):
        pass
    return topology


def _try_topology(rng: Random, level: Level, apps: Sequence[str], stores: Sequence[str]) -> Topology | None:
    services, solution = [*apps, *stores], _plant_layout(rng, level, apps, stores)
    sharing = {pair for net in solution for pair in combinations([s for s in services if s in net], 2)}
    pairs = list(combinations(services, 2))
    calls = [pair for pair in pairs if pair in sharing and pair[0] in apps and rng.random() < _CALLING_SHARE]
    exposed = [app for app in apps[2:] if any({app, INTERNET} <= network for network in solution)]
    if len({name for call in calls for name in call}) < len(services) or not exposed:
        return None
    online = [apps[1], *rng.sample(exposed, min(_MAX_ONLINE, len(exposed)))]
    members = [(name, at) for at, network in enumerate(solution) for name in services[1:] if name in network]
    pins = rng.sample(members, level.networks // 2)
    pinned = [{name for name, at in pins if at == index} for index in range(level.networks)]
    joins, offline = [*calls, *((app, INTERNET) for app in online)], [(s, INTERNET) for s in stores]
    bans = _add_bans(rng, level, joins, offline, [pair for pair in pairs if pair not in sharing], pinned)
    if bans is None:
        return None
    start = _lay_out_greedily(rng, joins, bans, pinned)
    apart = [pair for pair in pairs if pair in bans]
    breach = next((pair for pair in apart if apps[0] not in pair and _is_shared(pair, start)), None)
    return breach and Topology(calls, apart, online, pins, solution, start, breach)


def _is_shared(pair: Pair, layout: Layout) -> bool:
    return any(pair[0] in network and pair[1] in network for network in layout)


def _add_bans(
    rng: Random, level: Level, joins: list[Pair], bans: list[Pair], spare: list[Pair], pinned: Layout
) -> list[Pair] | None:
    """Ban something in each layout that a short search finds, until it finds none. None if it always does."""
    rng.shuffle(spare)
    count = int(_FIRST_APART_SHARE * len(spare)) + 1
    bans, spare, failures = bans + spare[:count], spare[count:], 0
    while failures < level.failed_searches:
        if (found := Search(rng.sample(joins, len(joins)), bans).run(pinned, level.dead_ends)) is None:
            failures += 1
        elif refuting := list(islice((pair for pair in spare if _is_shared(pair, found)), _BANS_PER_ROUND)):
            bans, spare, failures = bans + refuting, [pair for pair in spare if pair not in refuting], 0
        else:
            return None
    return bans


def _plant_layout(rng: Random, level: Level, apps: Sequence[str], stores: Sequence[str]) -> Layout:
    layout: Layout = [{INTERNET} for _ in range(max(1, level.networks // 3))]
    layout[0].add(apps[1])
    layout += [set() for _ in range(level.networks - len(layout))]
    uses = dict.fromkeys([*apps, *stores], 0.0)
    for network in layout:
        # Those on few networks so far come first, so that nobody is left out.
        candidates = sorted(apps if INTERNET in network else uses, key=lambda s: uses[s] + 1.5 * rng.random())
        for name in candidates[: level.network_size - len(network)]:
            network.add(name)
            uses[name] += 1
    rng.shuffle(layout)
    return layout


def _lay_out_greedily(rng: Random, joins: Sequence[Pair], bans: Sequence[Pair], pinned: Layout) -> Layout:
    """Put each pair on the network where it breaks the fewest bans, and adds the fewest members."""
    layout = [set(network) for network in pinned]
    banned: dict[str, set[str]] = {name: set() for pair in (*joins, *bans) for name in pair}
    for one, other in bans:
        banned[one].add(other)
        banned[other].add(one)
    for one, other in rng.sample(joins, len(joins)):
        if not _is_shared((one, other), layout):
            unwanted = banned[one] | banned[other]
            best = min(
                layout,
                key=lambda net: (len(unwanted & net), (one not in net) + (other not in net), -len(net)),
            )
            best |= {one, other}
    return layout
