"""Write a topology into a draft, with the locked lines that tie its layout to variables and host names."""

from collections.abc import Iterator
from contextlib import suppress

from truegym.envs.config.incidents.compose.generator.draft import (
    BASE,
    SERVER,
    Cause,
    Draft,
    Edit,
    NoRoom,
    edit,
)
from truegym.envs.config.incidents.compose.generator.topology import Layout
from truegym.envs.config.incidents.compose.needs import TIGHTEST_STAGE
from truegym.envs.config.incidents.compose.programs import name_variable

_PURPOSES = ("METRICS", "TRACING", "REPLAY", "AUDIT", "SYNC", "PROFILING")
_SHARED_NAMES = ("backend", "upstream", "origin", "core", "primary", "service")


def _name_network(index: int) -> str:
    return f"net{index + 1}"


def choose_network(draft: Draft) -> str:
    """One that is declared both at the start and after the repair."""
    return _name_network(draft.rng.randrange(len(draft.topology.solution)))


def list_layout_edits(draft: Draft, layout: Layout) -> list[Edit]:
    named = {_name_network(index): members for index, members in enumerate(layout)}
    declared = {
        name: None
        if members.isdisjoint(draft.stores) and members & {*draft.topology.outward}
        else {"internal": True}
        for name, members in named.items()
    }
    return [
        Edit((BASE, "networks"), declared),
        *(
            edit(
                BASE, service, "networks", to=[name for name, members in named.items() if service in members]
            )
            for service in (*draft.apps, *draft.stores)
        ),
    ]


def size_pools(draft: Draft) -> dict[str, int]:
    """Two hosts have networks to spare, so that a better layout earns more even if it is not the best."""
    fewest = len(draft.topology.solution)
    spare = len(draft.topology.start) - 1 - fewest
    return dict.fromkeys(draft.commands, fewest) | {"dev": fewest + spare, "staging": fewest + spare // 2}


def add_shared_names(draft: Draft) -> None:
    """A locked call uses a name that two services have, so the caller must share no network with one."""
    for _ in range(draft.level.shared_names):
        with suppress(NoRoom):
            _add_shared_name(draft)


def _add_shared_name(draft: Draft) -> None:
    caller, target = draft.claim_call("name", [*draft.apps, *draft.stores])
    strangers = (name for pair in draft.topology.strangers if caller in pair for name in pair)
    namesake = draft.claim(
        "name", (one for one in strangers if one not in (caller, draft.apps[0], *draft.runs))
    )
    draft.witnesses.add(namesake)
    name, overlay = draft.claim("shared name", _SHARED_NAMES), _choose_tight_overlay(draft)
    draft.write(
        edit(SERVER, target, "hostname", to=name),
        edit(overlay, namesake, "hostname", to=name),
        edit(
            SERVER,
            caller,
            "environment",
            name_variable(target, "ADDR"),
            to=f"{name}:{draft.get_port(target)}",
        ),
    )


def _choose_tight_overlay(draft: Draft) -> str:
    return draft.choose(file for file in draft.list_overlays() if TIGHTEST_STAGE in draft.list_stages(file))


def add_attachments(draft: Draft) -> list[Cause]:
    """Locked files attach pairs of services to whichever network a variable names, and so take its room."""
    topology, repair = draft.topology, list[Edit]()
    if not topology.attached:
        return []
    unfit = [
        index for index, members in enumerate(topology.solution) if topology.attached[0][0] not in members
    ]
    text = default = _name_network(draft.choose(unfit))
    for pair in topology.attached:
        variable = f"{draft.claim('purpose', _PURPOSES)}_NETWORK"
        fallback = draft.rng.choice((text, default))
        text = f"${{{variable}:-{fallback}}}"
        draft.write(*(edit(_choose_tight_overlay(draft), name, "networks", to=[text]) for name in pair))
        home = next(index for index, members in enumerate(topology.solution) if members.issuperset(pair))
        repair += _set_on_servers(draft, variable, _name_network(home))
    return [Cause("attachments", repair)]


def _set_on_servers(draft: Draft, variable: str, value: str) -> Iterator[Edit]:
    return (Edit((draft.get_env_file(stage), variable), value) for stage in draft.list_stages(SERVER))


def make_layout_cause(draft: Draft) -> Cause:
    topology = draft.topology
    repair = list_layout_edits(draft, topology.solution)
    # A member that talks to nobody on a network may as well leave it, unless that is its route out.
    lean = [
        {name for call in topology.calls if members.issuperset(call) for name in call}
        | members & {*topology.outward}
        for members in topology.solution
    ]
    return Cause(
        "layout",
        repair,
        {"only the members that a network needs": [*list_layout_edits(draft, lean), repair[0]]},
        {
            "no network is internal": [*repair, Edit((BASE, "networks"), dict.fromkeys(repair[0].value))],
            "one network too many": list_layout_edits(draft, [*topology.solution, set(topology.calls[0])]),
        },
    )
