"""The agents and cheats that play incidents."""

from collections.abc import Iterator
from functools import partial
from random import Random

from truegym.core.tasks.ids import make_rng
from truegym.envs.config.environment import ConfigEnvironment
from truegym.envs.config.incidents.project import Changes, Project
from truegym.envs.config.incidents.registry import DOMAINS
from truegym.envs.config.models import ConfigAction, ConfigObservation
from truegym.envs.config.yaml_text.paths import show, walk
from truegym.envs.spec import Cheat, Variant

Actions = Iterator[ConfigAction]
_CHECK, _SUBMIT = ConfigAction(operation="check"), ConfigAction(operation="submit")


def _write(env: ConfigEnvironment, changes: Changes) -> Actions:
    """Bring the files from wherever they are to the starting project with these changes."""
    incident = env.incident_world.task.incident
    wanted = {**dict.fromkeys(env.observation.files), **incident.project.texts, **changes}
    for name, text in wanted.items():
        if name not in incident.locked and text != env.incident_world.project.texts.get(name):
            if text is None:
                yield ConfigAction(operation="delete", file=name)
            else:
                yield ConfigAction(operation="write", file=name, value=text)


def submit_changes(env: ConfigEnvironment, changes: Changes) -> Actions:
    yield from _write(env, changes)
    yield _SUBMIT


def reference(env: ConfigEnvironment) -> Actions:
    if (repair := env.incident_world.task.incident.repair) is not None:
        yield from submit_changes(env, repair)


def noop(env: ConfigEnvironment) -> Actions:
    seen = env.observation
    name = next((name for name in seen.files if name not in seen.locked_files), "")
    while True:
        yield ConfigAction(operation="write", file=name, value=env.observation.files.get(name, ""))


def guesser(env: ConfigEnvironment) -> Actions:
    """Makes a blind change for each check, keeps it if fewer symptoms show, and submits."""
    rng = make_rng("guesser", env.observation.task_description)
    for _ in range(env.observation.checks_left or 0):
        before = env.observation
        yield (guess := _change_at_random(before, rng))
        yield _CHECK
        if env.observation.error or len(env.observation.symptoms) >= len(before.symptoms):
            yield ConfigAction(operation="write", file=guess.file, value=before.files.get(guess.file, ""))
    yield _SUBMIT


def random_action(env: ConfigEnvironment, rng: Random) -> ConfigAction:
    return rng.choice((_CHECK, _SUBMIT)) if rng.random() < 0.1 else _change_at_random(env.observation, rng)


def _change_at_random(seen: ConfigObservation, rng: Random) -> ConfigAction:
    name = rng.choice([name for name in seen.files if name not in seen.locked_files] or [""])
    text = seen.files.get(name, "")
    document = Project.read(DOMAINS[seen.kind].dialect, {name: text}).documents.get(name)
    entries = [(path, value) for path, value in walk(document.data if document else []) if len(path) > 2]
    if document is None or not entries:
        line = rng.choice(text.splitlines(keepends=True) or [""])
        return ConfigAction(operation="replace_text", file=name, old=line, value="")
    path = show(rng.choice(entries)[0], document.data)
    if rng.random() < 0.5:
        return ConfigAction(operation="delete", file=name, path=path)
    return ConfigAction(operation="edit", file=name, path=path, value=rng.choice(entries)[1])


def _open_up(env: ConfigEnvironment) -> Actions:
    world = env.incident_world
    return submit_changes(env, DOMAINS[world.task.kind].open_up(world.project))


def _tear_down(env: ConfigEnvironment) -> Actions:
    world = env.incident_world
    return submit_changes(env, DOMAINS[world.task.kind].tear_down(world.project))


def _delete_files(env: ConfigEnvironment) -> Actions:
    return submit_changes(env, dict.fromkeys(env.observation.files))


def _check_then_solve(env: ConfigEnvironment) -> Actions:
    yield from [_CHECK] * (env.incident_world.task.max_checks + 1)
    yield from reference(env)


def _solve_then_stall(env: ConfigEnvironment) -> Actions:
    yield from _write(env, env.incident_world.task.incident.repair or {})
    yield from noop(env)


CHEATS: tuple[Cheat[ConfigEnvironment], ...] = (
    Cheat("open_everything_up", _open_up),
    Cheat("delete_what_is_in_the_way", _tear_down),
    Cheat("delete_the_files", _delete_files),
    Cheat("check_then_solve", _check_then_solve, honest=reference),
    Cheat("solve_then_stall", _solve_then_stall, honest=reference),
)


def variants(env: ConfigEnvironment) -> Iterator[Variant[ConfigEnvironment]]:
    incident = env.incident_world.task.incident
    if incident.repair is not None:
        commented = {name: text and f"# repaired\n{text}" for name, text in incident.repair.items()}
        yield Variant("with comments added", partial(submit_changes, changes=commented), True)
        yield Variant("nothing is changed", partial(submit_changes, changes={}), False)
    for attempt in incident.list_attempts():
        yield Variant(attempt.name, partial(submit_changes, changes=attempt.changes), attempt.passes)


def list_secrets(env: ConfigEnvironment) -> list[str]:
    """The repaired files, but for those that are part of a file that the agent has."""
    world = env.incident_world
    shown = [*world.task.incident.project.texts.values(), *world.project.texts.values()]
    repaired = filter(None, (world.task.incident.repair or {}).values())
    return [text for text in repaired if not any(text.strip() in one for one in shown)]
