"""Seed inputs, and the changes to them that flipping bytes seldom comes upon."""

import re
from pathlib import Path
from random import Random

import yaml

from benchmarks.fuzz.targets import SEPARATOR

MAX_BYTES = 16_384

_WORD = re.compile(rb'"(?:[^"\\]|\\.)*"|[\w.]+')
_AWKWARD = [
    word.encode(errors="surrogatepass")
    for word in (
        *("null", "true", "[]", "{}", "[[]]", '{"a": {}}', '""', "()", "-1", "0", "-0.0", "1.5", "*base"),
        *("1e999", "NaN", "-Infinity", ".inf", "9" * 20, "9" * 400, "9" * 5000, "0x" + "f" * 5000),
        *("\ud800", '"\\ud800"', "\\u{110000}", "\0", "\r", "\r\n", "\t", "\x85", "\u2028", "\ufeff"),
        *("²", "٣", "İ", "😀"),
    )
]


def seeds(target: str) -> list[bytes]:
    inputs = yaml.load(Path(__file__).with_name("seeds.yaml").read_text(), yaml.CSafeLoader)[target]
    return [SEPARATOR.join(part.encode() for part in parts) for parts in inputs]


def mutate(data: bytes, rng: Random) -> bytes:
    """`data` with one word or stretch made awkward, repeated, nested or dropped."""
    words = [word.span() for word in _WORD.finditer(data)]
    if words and rng.random() < 0.6:
        start, end = rng.choice(words)
    else:
        start = rng.randint(0, len(data))
        end = start + rng.choice((0, 1, 2, 4, 16))
    old, times = data[start:end], rng.choice((2, 5, 70, 1200))
    opening, closing = rng.choice(((b"(", b")"), (b"[", b"]"), (b"{", b"}"), (b'{"a":', b"}")))
    new = rng.choice((*rng.choices(_AWKWARD, k=4), old * times, opening * times + old + closing * times, b""))
    return (data[:start] + new + data[end:])[:MAX_BYTES]
