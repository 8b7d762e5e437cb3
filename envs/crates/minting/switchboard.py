"""Build many versions of each function into one program, which picks one when it starts.

Trying a mutant then costs a run of the tests that call its function, and no build.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from truegym.core.sandbox.retries import retry
from truegym.core.tasks.minting import Skipped
from truegym.core.text import clip
from truegym.envs.crates.build import suite
from truegym.envs.crates.build.crate import Crate, Files, count_characters
from truegym.envs.crates.build.rustc import BuildFailed
from truegym.envs.rust_common.syntax.outline import Item

# A body that makes every test that reaches it fail.
STOP = "{ crate::truegym_switch::stop() }"
_VARIABLE = "SWITCHBOARD_BODY"
_MAX_BUILDS = 12
_SWITCH = f"""
mod truegym_switch {{
    extern crate std;
    static CHOSEN: self::std::sync::OnceLock<u32> = self::std::sync::OnceLock::new();
    pub fn chosen() -> u32 {{
        *CHOSEN.get_or_init(|| self::std::env::var("{_VARIABLE}").unwrap().parse().unwrap())
    }}
    pub fn stop() -> ! {{ self::std::panic::panic_any(()) }}
}}
"""


@dataclass(frozen=True, slots=True)
class Switch:
    """A function, and its other bodies by their numbers. No two bodies share a number, and none has 0."""

    path: str
    function: Item
    bodies: dict[int, str]


@dataclass(frozen=True)
class Switchboard:
    crate: Crate
    files: Files
    # The numbers of the bodies that compile.
    numbers: Collection[int]
    programs: list[suite.Program]
    folder: Path

    def run(self, number: int, tests: Collection[str], cpu_seconds: float) -> suite.SuiteRun:
        crate = self.crate.model_copy(update={"cpu_seconds": cpu_seconds})
        variables = {_VARIABLE: str(number)}
        # A mutant that crashes is left out, whatever the cause, so only the original's crash is run again.
        return retry(
            lambda: suite.run_programs(
                crate, self.files, self.programs, self.folder, tests, variables, confirms_crashes=not number
            )
        )


@contextmanager
def build_switchboard(crate: Crate, switches: Sequence[Switch]) -> Iterator[Switchboard]:
    """Build it without the bodies that errors point at. Raises `Skipped` if that isn't enough."""
    numbers = {number for switch in switches for number in switch.bodies}
    with TemporaryDirectory() as folder:
        for attempt in range(1, _MAX_BUILDS + 1):
            files, owners = _write_files(crate, switches, numbers)
            try:
                programs = suite.export_programs(crate, files, Path(folder))
                break
            except BuildFailed as failure:
                blamed: set[int] = set()
                for error in (error for error in failure.errors if error.path in owners):
                    offset, spans = count_characters(files[error.path], error.byte), owners[error.path]
                    blamed.update(spans[bisect_right(spans, offset, key=lambda span: span[0]) - 1][1])
                if not blamed & numbers or attempt == _MAX_BUILDS:
                    raise Skipped(f"it doesn't build with mutants in it: {clip(str(failure), 400)}") from None
                numbers -= blamed
        yield Switchboard(crate, files, numbers, programs, Path(folder))


# Where each stretch of a file starts, and the bodies to blame for an error in it.
_Owners = list[tuple[int, Collection[int]]]


def _write_files(
    crate: Crate, switches: Sequence[Switch], numbers: set[int]
) -> tuple[Files, dict[str, _Owners]]:
    pieces: defaultdict[str, list[tuple[str, Collection[int]]]] = defaultdict(list)
    positions: defaultdict[str, int] = defaultdict(int)
    for switch in sorted(switches, key=lambda one: one.function.start):
        path, function, source = switch.path, switch.function, crate.files[switch.path]
        if kept := [number for number in switch.bodies if number in numbers]:
            brace = function.tokens[-1].start
            pieces[path] += [
                (source[positions[path] : function.start], ()),
                (f"{source[function.start : brace]}{{ match crate::truegym_switch::chosen() {{\n", kept),
                *((f"{number} => {switch.bodies[number]},\n", [number]) for number in kept),
                (f"_ => {source[brace : function.end]} }} }}", kept),
            ]
            positions[path] = function.end
    files, owners = dict(crate.files), {}
    for path, found in pieces.items():
        found.append((crate.files[path][positions[path] :], ()))
        files[path], owners[path], offset = "".join(text for text, _ in found), _Owners(), 0
        for text, blamed in found:
            owners[path].append((offset, blamed))
            offset += len(text)
    files[crate.package.library_path] += _SWITCH
    return files, owners
