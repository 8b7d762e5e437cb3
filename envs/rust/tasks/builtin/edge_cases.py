"""Choose the inputs at the edges of a family's rules: stored ones that kill its mutants, and fresh ones.

`edges/FAMILY.rs` has `fn edge(g: &mut Gen)`, which makes one case's arguments. They must be ones for which
the description leaves only one answer. After a change there, run `python -m benchmarks.rust_mutants FAMILY`.
"""

import json
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

EDGE_CASES = 40
FOLDER = Path(__file__).with_name("edges")
SEARCH_FILE = FOLDER / "search.json"


class Search(NamedTuple):
    """What the search found for one family."""

    # Seeds of `edge`: its shortest and longest inputs, and ones that kill each wrong program in any setting.
    killers: list[int]
    # The names of the mutants that don't compile.
    uncompilable: list[str]


@cache
def load_searches() -> dict[str, Search]:
    return {name: Search(**found) for name, found in json.loads(SEARCH_FILE.read_bytes()).items()}


@cache
def read_edge_file(name: str) -> str:
    return (FOLDER / f"{name}.rs").read_text(encoding="utf-8")


def read_edge_generator(family: str) -> str:
    return read_edge_file("shared") + read_edge_file(family)


def draw_edge_seeds(family: str, rng: Random) -> list[int]:
    """The fresh seeds come first."""
    killers = load_searches()[family].killers
    return [*(rng.getrandbits(63) for _ in range(EDGE_CASES - len(killers))), *killers]
