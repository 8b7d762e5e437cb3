"""The agents: the reference, a weak one, a random one and an idle one."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from random import Random

from truegym.envs.crates.build.crate import Files
from truegym.envs.crates.environment import CratesEnvironment
from truegym.envs.crates.models import CratesAction
from truegym.envs.rust_common.syntax.mutation import list_slips
from truegym.envs.rust_common.syntax.outline import parse_items
from truegym.envs.rust_common.syntax.tokens import try_parse

SUBMIT, TEST = CratesAction(operation="submit"), CratesAction(operation="test")
_CAUSE = re.compile(r"The cause is in `(?:\w+::)?(\w+)`, in `(.+?)`")
_RENAME = re.compile(r"`(?:\w+::)?(\w+)`, in `\S+`, is now called `(\w+)`")
_MATCH = re.compile(r"^(\S+\.rs):(\d+): (.*)", re.MULTILINE)
_NUMBERED = re.compile(r"^ *\d+\| ?(.*)", re.MULTILINE)
_ALL_PASS = re.compile(r"(\d+) of \1 visible tests pass")
_MAX_TRIES = 6


def write_solution(env: CratesEnvironment) -> Files:
    return env.world.task.write_solution()


def edit_and_submit(env: CratesEnvironment, wanted: Files) -> Iterator[CratesAction]:
    """Turn the files into `wanted`, with an edit for each place, or for each file if steps are short."""
    changed = {path: text for path, text in wanted.items() if text != env.world.files.get(path)}
    edits = [
        edit for path, text in changed.items() for edit in _list_edits(path, env.world.files.get(path), text)
    ]
    if len(edits) >= env.observation.max_steps - env.observation.step_count:
        edits = [CratesAction(operation="edit", path=path, new=text) for path, text in changed.items()]
    yield from edits
    yield SUBMIT


def _list_edits(path: str, before: str | None, after: str) -> Iterator[CratesAction]:
    if not before:
        yield CratesAction(operation="edit", path=path, new=after)
        return
    old, new = (re.findall(r".*\n|.+", text) for text in (before, after))
    # From the last to the first, so that the line numbers hold.
    for group in reversed(list(SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(2))):
        (_, first, _, new_first, _), (_, _, last, _, new_last) = group[0], group[-1]
        texts = {"old": "".join(old[first:last]), "new": "".join(new[new_first:new_last])}
        yield CratesAction.model_validate({"operation": "edit", "path": path, "line": first + 1, **texts})


def reference(env: CratesEnvironment) -> Iterator[CratesAction]:
    return edit_and_submit(env, write_solution(env))


def noop(env: CratesEnvironment) -> Iterator[CratesAction]:
    while True:
        yield CratesAction(operation="view")


def weak(env: CratesEnvironment) -> Iterator[CratesAction]:
    """Search and replace where all that changed is names, and try slips in a function that a report names."""
    description = env.observation.description
    if cause := _CAUSE.search(description):
        yield from _try_slips(env, *cause.groups())
    elif len(renames := _RENAME.findall(description)) == description.count("\n- "):
        for old, new in renames:
            yield CratesAction(operation="search", pattern=old, path="src")
            for path, line, text in _MATCH.findall(env.observation.output):
                if (fixed := re.sub(rf"\b{old}(?=[(,;}})])", new, text)) != text:
                    yield CratesAction(operation="edit", path=path, line=int(line), old=text, new=fixed)
    yield SUBMIT


def _try_slips(env: CratesEnvironment, name: str, path: str) -> Iterator[CratesAction]:
    yield CratesAction(operation="search", path=path, pattern=f"fn {name}")
    if not (found := _MATCH.search(env.observation.output)):
        return
    yield CratesAction(operation="view", path=path, line=int(found[2]))
    rows = _NUMBERED.findall(env.observation.output)
    heads = ("\n".join(rows[:count]) for count in range(1, len(rows) + 1))
    source = next(
        (text for text in heads if any(item.body for item in parse_items(try_parse(text) or ()))), ""
    )
    present = source
    for slip in list_slips(source)[:_MAX_TRIES]:
        yield CratesAction(
            operation="edit", path=path, line=int(found[2]), old=present, new=slip.apply(source)
        )
        present = slip.apply(source)
        yield TEST
        if _ALL_PASS.match(env.observation.output):
            return


def random_action(env: CratesEnvironment, rng: Random) -> CratesAction:
    path = rng.choice(list(env.observation.files))
    line = rng.randint(1, max(1, env.observation.files[path]))
    old, new = rng.sample([" < ", " > ", " + ", " - ", " == "], 2)
    looks = [
        CratesAction(operation="view", path=path, line=line),
        CratesAction(operation="search", pattern=old),
    ]
    edit = CratesAction(operation="edit", path=path, line=line, old=old, new=new)
    return rng.choice([*looks, *looks, edit, edit, edit, TEST, SUBMIT])
