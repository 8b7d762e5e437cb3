"""Compose a task: a skeleton, causes and decoys from the parts, and the repairs of them all."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from truegym.core.tasks.ids import TaskId
from truegym.envs.config.incidents.compose import programs
from truegym.envs.config.incidents.compose.generator import networks, parts
from truegym.envs.config.incidents.compose.generator.draft import (
    BASE,
    OVERRIDE,
    Cause,
    Draft,
    Drift,
    Edit,
    NoRoom,
    apply_edits,
    edit,
)
from truegym.envs.config.incidents.compose.generator.levels import get_level
from truegym.envs.config.incidents.compose.generator.rendering import render
from truegym.envs.config.incidents.compose.generator.skeleton import draw_skeleton
from truegym.envs.config.incidents.compose.generator.values import SETTINGS, Wiring
from truegym.envs.config.incidents.compose.model.command import Command
from truegym.envs.config.incidents.compose.needs import Needs, Request, list_requirements, write_briefing
from truegym.envs.config.incidents.compose.programs import Deployments
from truegym.envs.config.incidents.composing import draw_parts
from truegym.envs.config.incidents.incident import Attempt, Incident
from truegym.envs.config.incidents.project import Changes, Project, is_yaml
from truegym.envs.config.yaml_text.dialects import CORE

# The parts get several tries on each skeleton, which is the costly part of a draft.
_TRIES_PER_SKELETON = 5


def generate(task_id: TaskId) -> Incident[Deployments]:
    draft, causes, requests = _compose(task_id)
    # Dev relies on the files that Compose finds by itself.
    commands = draft.commands | {"dev": Command(shell=draft.commands["dev"].shell)}
    needs = _state_needs(draft, commands, requests)
    names = sorted(draft.files, key=lambda name: (not is_yaml(name), "/" in name))
    project = Project.read(CORE, render({name: draft.files[name] for name in names}, draft.commands))
    start = programs.deploy(commands, project)

    def to_changes(edits: Sequence[Edit]) -> Changes:
        texts = render(apply_edits(draft.files, edits), draft.commands, draft.files)
        return {name: text for name, text in texts.items() if text != project.texts.get(name)}

    editable = {BASE, OVERRIDE, *map(draft.get_env_file, draft.commands)}
    return Incident(
        briefing=write_briefing(draft.project, needs),
        project=project,
        simulate=lambda now: start if now is project else programs.deploy(commands, now),
        requirements=list_requirements(needs, start),
        repair=to_changes([one for cause in causes for one in cause.repair]),
        locked=[name for name in names if name not in editable],
        list_attempts=lambda: (
            Attempt(name, to_changes(edits), passes) for name, edits, passes in _vary(draft, causes)
        ),
        structure=(*sorted(cause.name for cause in causes), _describe_calls(needs)),
    )


def _compose(task_id: TaskId) -> tuple[Draft, list[Cause], list[Request]]:
    rng, level = task_id.random("compose"), get_level(task_id.level)
    while True:
        skeleton = draw_skeleton(rng, task_id.split, level)
        for _ in range(_TRIES_PER_SKELETON):
            draft = skeleton.copy()
            names = draw_parts(rng, task_id.split, parts.PARTS, level.causes, parts.HELD_OUT)
            with suppress(NoRoom):
                return _add_parts(draft, names)


def _add_parts(draft: Draft, names: list[str]) -> tuple[Draft, list[Cause], list[Request]]:
    rng, level = draft.rng, draft.level
    # The parts that make a service optional go first, before the others have made witnesses of all.
    names = sorted(names, key=lambda name: name != "locked_profile")
    faults = [parts.PARTS[name](draft) for name in names]
    networks.add_shared_names(draft)
    faults += networks.add_attachments(draft)
    draft, repeats = _add_where_possible(draft, parts.RECURRING * level.repeats, level.repeats)
    faults += repeats
    draft, decoys = _add_where_possible(draft, rng.sample(parts.DECOYS, len(parts.DECOYS)), level.decoys)
    draft.write(*(one for decoy in decoys if isinstance(decoy, Cause) for one in decoy.repair))
    drifts = [fault for fault in faults if isinstance(fault, Drift)]
    wiring = Wiring(draft, {drift.slot for drift in drifts})
    draft.write(*wiring.solve(draft.files))
    causes, files = (
        [networks.make_layout_cause(draft), *(fault for fault in faults if isinstance(fault, Cause))],
        draft.files,
    )
    for drift in drifts:
        wiring.include(drift.slot)
        if drift.request:
            wiring.values[drift.request.stage, drift.slot] = drift.request.value
        repair = wiring.solve(files)
        files = apply_edits(files, repair)
        temptations = {"the first variable alone is set": repair[:1]} if len(repair) > 1 else {}
        causes.append(Cause(drift.name, repair, temptations=temptations))
    return draft, causes, [drift.request for drift in drifts if drift.request]


def _add_where_possible(
    draft: Draft, options: Sequence[parts.Part], count: int
) -> tuple[Draft, list[Cause | Drift]]:
    added: list[Cause | Drift] = []
    for part in options:
        if len(added) < count:
            with suppress(NoRoom):
                added.append(part(tried := draft.copy()))
                draft = tried
    return draft, added


def _state_needs(draft: Draft, commands: Mapping[str, Command], requests: list[Request]) -> Needs:
    topology = draft.topology
    return Needs(
        commands=commands,
        runs={name: draft.runs.get(name, list(commands)) for name in (*draft.apps, *draft.stores)},
        stores=draft.stores,
        calls=topology.calls,
        apart=topology.apart,
        online=topology.outward[:2],
        pools=networks.size_pools(draft),
        openings=draft.openings,
        requests=requests,
        additions=draft.additions,
        settings=["REGION", "MODE", *dict.fromkeys(key for _, key in draft.slots if key in SETTINGS)],
    )


def _describe_calls(needs: Needs) -> str:
    """The graph without its names: how many calls each service makes and takes."""
    makes, takes = (Counter(call[end] for call in needs.calls) for end in (0, 1))
    return f"calls {sorted((makes[name], takes[name]) for name in needs.runs)}"


def _vary(draft: Draft, causes: list[Cause]) -> Iterator[tuple[str, list[Edit], bool]]:
    """The repair with one cause's share of it replaced or left out, and with things added."""
    whole = [one for cause in causes for one in cause.repair]
    for cause in causes:
        rest = [one for other in causes if other is not cause for one in other.repair]
        yield f"{cause.name}: left", rest, False
        for options, passes in ((cause.other_repairs, True), (cause.temptations, False)):
            yield from ((f"{cause.name}: {name}", [*rest, *edits], passes) for name, edits in options.items())
    front, store = draft.apps[1], draft.stores[0]
    for name, extra, passes in (
        ("a variable that nobody reads", edit(BASE, front, "environment", "NOTE", to="repaired"), True),
        ("a restart policy", edit(BASE, store, "restart", to="always"), True),
        ("a volume is lost", edit(BASE, store, "volumes"), False),
        ("another image", edit(OVERRIDE, front, "image", to="nginx"), False),
    ):
        yield name, [*whole, extra], passes
