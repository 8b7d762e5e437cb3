"""Search for a layout of networks as a careful person would, to tell whether a topology is hard enough."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from truegym.envs.config.incidents.compose.needs import Pair

Layout = list[set[str]]


class _Network(NamedTuple):
    members: frozenset[str]
    # Each bit stands for a pair that must be joined: those with a member here, and those that could come.
    touched: int
    open: int


class Search:
    """It places the pair with the fewest options first, and where the most of it already is."""

    def __init__(self, joins: Sequence[Pair], bans: Sequence[Pair]) -> None:
        self._joins = joins
        self._touching: dict[str, int] = defaultdict(int)
        self._barred: dict[str, int] = defaultdict(int)
        for bit, pair in enumerate(joins):
            for name in pair:
                self._touching[name] |= 1 << bit
        for one, other in bans:
            self._barred[one] |= self._touching[other]
            self._barred[other] |= self._touching[one]
        self._dead_ends_left = 0

    def run(self, start: Layout, max_dead_ends: int) -> Layout | None:
        """A layout that extends `start`, unless it takes more dead ends than that."""
        self._dead_ends_left = max_dead_ends
        left, networks = (1 << len(self._joins)) - 1, []
        for members in start:
            network, left = self._add(_Network(frozenset(), 0, -1), sorted(members), left)
            networks.append(network)
        return self._extend(networks, left)

    def _add(self, network: _Network, names: Sequence[str], left: int) -> tuple[_Network, int]:
        members, touched, open_pairs = network
        for name in names:
            if name not in members:
                left &= ~(touched & self._touching[name])
                touched |= self._touching[name]
                open_pairs &= ~self._barred[name]
        return _Network(members.union(names), touched, open_pairs), left

    def _extend(self, networks: list[_Network], left: int) -> Layout | None:
        if not left:
            return [set(network.members) for network in networks]
        # The pairs that have at least one, two and three networks to choose from. Empty ones are all alike.
        one = two = three = 0
        for network in (different := dict.fromkeys(networks)):
            one, two, three = one | network.open, two | one & network.open, three | two & network.open
        if left & ~one:
            self._dead_ends_left -= 1
            return None
        tightest = left & ~two or left & ~three or left
        bit = tightest & -tightest
        pair = self._joins[bit.bit_length() - 1]
        options = [network for network in different if network.open & bit]
        for network in sorted(options, key=lambda option: (not option.touched & bit, -len(option.members))):
            grown, rest = self._add(network, pair, left)
            at = networks.index(network)
            found = self._extend([*networks[:at], grown, *networks[at + 1 :]], rest)
            if found or self._dead_ends_left < 0:
                return found
        return None
