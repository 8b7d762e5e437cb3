"""Compile all the wrong programs of a `rust` family into one executable, with a module for each.

The parameters become statics, so that one build serves every setting. The programs are our own, and run
outside the sandbox with limits on their time and memory.
"""

import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from truegym.envs.rust.build import toolchain
from truegym.envs.rust.tasks.builtin.edge_cases import read_edge_generator
from truegym.envs.rust.tasks.builtin.family import Instance, RustFamily, instantiate
from truegym.envs.rust.tasks.builtin.wrong_programs import list_rule_breakers
from truegym.envs.rust_common.syntax.mutation import list_mutations
from truegym.envs.rust_common.syntax.outline import find_functions, parse_items
from truegym.envs.rust_common.syntax.tokens import apply_edits, parse

_PARAMETER = re.compile(r"^const (\w+): ([^=]+) = (.+?)((?: [+-] 1)?);$", re.MULTILINE)
_GENERATORS = """
pub fn show_input(g: &mut Gen) -> String { format!("{:?}", input(g)) }
pub fn show_edge(g: &mut Gen) -> String { format!("{:?}", edge(g)) }
"""


@dataclass(frozen=True)
class Batch:
    """The programs of a family under one setting."""

    instance: Instance
    command: tuple[str, str]
    # The number of each program that compiles, by its name.
    programs: dict[str, int]

    def generate(self, generator: str, seeds: Iterable[int]) -> list[str]:
        return self._run(generator, seeds)

    def find_killers(self, names: Sequence[str], lines: Sequence[str]) -> dict[str, int]:
        """Return the index of the first line that each program fails. Those that fail none are left out."""
        indices = map(int, self._run("kill", (self.programs[name] for name in names), "\n".join(lines)))
        return {name: index for name, index in zip(names, indices, strict=True) if index >= 0}

    def _run(self, request: str, numbers: Iterable[int], stdin: str = "") -> list[str]:
        libraries = f"{toolchain.ensure_harness()}:{toolchain.find().libraries}"
        env = {"LD_LIBRARY_PATH": libraries, "MALLOC_ARENA_MAX": "1"}
        command = [*self.command, request, *map(str, numbers)]
        done = subprocess.run(command, input=stdin, env=env, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise RuntimeError(f"{self.instance.name}: {done.stderr}")
        return done.stdout.split("\n")[:-1]


def list_programs(instance: Instance) -> dict[str, str]:
    """Return the code of every mutant and rule breaker, by its name."""
    mutants = {one.name: one.apply(instance.solution) for one in list_mutations(instance.solution)}
    return mutants | {one.name: one.code for one in list_rule_breakers(instance)}


def build_batches(family: RustFamily, folder: Path) -> list[Batch]:
    """Return a batch for each setting. Families may share the folder."""
    settings = family.list_settings()
    if not (folder / "libbatch.rlib").exists():
        driver = Path(__file__).with_suffix(".rs")
        _compile(folder, driver, "--crate-name=batch", "--crate-type=rlib").check_returncode()
    try:
        return _build(family, settings, folder)
    except _BadReference:  # A pattern needs a constant, so each setting has to be built apart.
        return [batch for setting in settings for batch in _build(family, [setting], folder)]


class _BadReference(Exception):
    pass


def _build(family: RustFamily, settings: list[tuple[str, ...]], folder: Path) -> list[Batch]:
    instances = [instantiate(family, setting) for setting in settings]
    first, programs = instances[0], list_programs(instances[0])
    crate = folder / f"{family.name}{family.list_settings().index(settings[0])}"
    crate.mkdir(exist_ok=True)
    generators = first.generators + read_edge_generator(family.name) + _GENERATORS
    for number, code in enumerate([first.solution + generators, *programs.values()]):
        (crate / f"m{number}.rs").write_text(_write_module(first, code, settings), encoding="utf-8")
    kept = _compile_what_compiles(crate, set(range(len(programs) + 1)))
    numbers = {name: kept.index(number) for number, name in enumerate(programs, 1) if number in kept}
    return [
        Batch(
            one, (str(crate / "main"), str(at)), {n: numbers[n] for n in list_programs(one) if n in numbers}
        )
        for at, one in enumerate(instances)
    ]


def _write_module(instance: Instance, code: str, settings: list[tuple[str, ...]]) -> str:
    assignments = ""
    if len(settings) > 1:
        parameters = zip(_PARAMETER.findall(code), zip(*settings, strict=True), strict=False)
        for (name, _, _, shift), values in parameters:
            assignments += f"{name} = [{', '.join(values)}][setting]{shift};"
        code = _PARAMETER.sub(r"static mut \1: \2 = \3;", code, count=len(settings[0]))
        bodies = [function.body for function in find_functions(parse_items(parse(code))) if function.body]
        opened = [(body.start, body.start, "{ unsafe ") for body in bodies]
        code = apply_edits(code, [*opened, *((body.end, body.end, "}") for body in bodies)])
    arguments = ", ".join(["batch::Argument::read(line)"] * instance.arity)
    return f"""{code}
    use {{batch::Gen, std::fmt::Debug}};
    {instance.check}
    pub const PROGRAM: batch::Program = (
        |setting| unsafe {{ {assignments} }},
        |line| {{ let answer: &dyn Debug = &check({arguments}); format!("{{answer:?}}") }},
    );"""


def _compile_what_compiles(crate: Path, numbers: set[int]) -> list[int]:
    """Drop the modules that the errors point at, until there is no error. Return the rest."""
    while True:
        modules = "".join(f"mod m{number};\n" for number in sorted(numbers))
        table = ", ".join(f"m{number}::PROGRAM" for number in sorted(numbers))
        main = f"fn main() {{ batch::main(&[{table}], m0::show_input, m0::show_edge) }}"
        (crate / "main.rs").write_text(modules + main)
        done = _compile(crate, crate / "main.rs", f"--extern=batch={crate.parent}/libbatch.rlib")
        if done.returncode == 0:
            return sorted(numbers)
        failed = {int(number) for number in re.findall(r"/m(\d+)\.rs:\d+:\d+: error", done.stderr)}
        if 0 in failed or not failed:
            raise _BadReference(done.stderr)
        numbers = numbers - failed


def _compile(folder: Path, source: Path, *options: str) -> subprocess.CompletedProcess[str]:
    tools, harness = toolchain.find(), toolchain.ensure_harness()
    command = [tools.rustc, source, *options, f"--out-dir={folder}", "--edition=2021", "-Awarnings"]
    command += [f"--extern=harness={harness}/libharness.so", f"-L{harness}", f"-Clinker={tools.c_compiler}"]
    command += ["-Cprefer-dynamic", "-Ccodegen-units=1", "-Coverflow-checks=on", "-Cdebug-assertions=off"]
    command += ["-Cembed-bitcode=no", "--error-format=short"]
    return subprocess.run(list(map(os.fspath, command)), capture_output=True, encoding="utf-8")
