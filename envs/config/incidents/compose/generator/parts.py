"""The parts of an incident. Each puts one thing wrong in a draft, and says how to repair it.

No repair touches a locked file, and many causes lie in one, so the repair is seldom to undo the cause.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from truegym.envs.config.incidents.compose.generator import values
from truegym.envs.config.incidents.compose.generator.draft import (
    ALIASES,
    BASE,
    COMMON,
    IS_MISSING,
    OVERRIDE,
    REPLACES,
    SERVER,
    Cause,
    Draft,
    Drift,
    Edit,
    Slot,
    edit,
)
from truegym.envs.config.incidents.compose.generator.networks import choose_network
from truegym.envs.config.incidents.compose.generator.rendering import PROFILES
from truegym.envs.config.incidents.compose.generator.skeleton import LOOPBACK, REGIONS
from truegym.envs.config.incidents.compose.model.ports import ANY_ADDRESS
from truegym.envs.config.incidents.compose.model.stack import HEALTHY, STARTED
from truegym.envs.config.incidents.compose.needs import TIGHTEST_STAGE, Opening, Request
from truegym.envs.config.incidents.compose.programs import name_variable
from truegym.envs.config.yaml_text.paths import get

_PROFILES = ("debug", "tools", "jobs", "extras", "metrics", "ops", "batch", "full")
_HOST_PORTS = tuple(map(str, range(9000, 9010)))


def _claim_slot(draft: Draft, key: str) -> Slot:
    """A slot that a call depends on."""
    return draft.slots[draft.claim_call(key, [service for service, has in draft.slots if has == key])[1], key]


def _set_address(file: str, caller: str, target: str, address: str) -> Edit:
    return edit(file, caller, "environment", name_variable(target, "ADDR"), to=address)


def _drift(draft: Draft, key: str) -> Drift:
    """Locked files give a port or a password values of their own, which its users don't follow."""
    slot = _claim_slot(draft, key)
    twists = draft.rng.sample(values.TWISTS, draft.level.twists)
    for twist in twists:
        twist(draft, slot)
    while not values.has_drifted(draft, slot):
        twists.append(draft.rng.choice(values.TWISTS))
        twists[-1](draft, slot)
    return Drift(f"{key.lower()} drift ({', '.join(twist.__name__.lstrip('_') for twist in twists)})", slot)


def port_drift(draft: Draft) -> Drift:
    return _drift(draft, "PORT")


def password_drift(draft: Draft) -> Drift:
    return _drift(draft, "PASSWORD")


def borrowed_port(draft: Draft) -> Drift:
    """The variable that repairs one port is also what another service's port falls back on."""
    drift = _drift(draft, "PORT")
    borrower = _claim_slot(draft, "PORT")
    fallback = replace(drift.slot, default=borrower.default)
    text = f"${{{name_variable(borrower.service, 'LISTEN')}:-{fallback}}}"
    draft.write(edit(SERVER, borrower.service, "environment", "PORT", to=text))
    # The borrower must come after the lender.
    draft.slots[borrower.service, "PORT"] = draft.slots.pop((borrower.service, "PORT"))
    return replace(drift, name=f"borrowed {drift.name}")


def setting_request(draft: Draft) -> Drift:
    """One service's setting must change in one stage. Other services and stages fall back on its variable."""
    rng, key = draft.rng, draft.claim("setting", values.SETTINGS)
    stages = draft.list_stages(SERVER)
    apps = draft.list_steady_apps()
    chain: list[Slot] = []
    for app in rng.sample(apps, min(len(apps), draft.level.chain)):
        slot = Slot(app, key, name_variable(app, key) if chain else key, values.draw_value(draft, key))
        fallback = replace(rng.choice(chain[-2:]), default=slot.default) if chain else slot.default
        draft.write(edit(SERVER, app, "environment", key, to=f"${{{slot.variable}:-{fallback}}}"))
        if rng.random() < 0.4:
            value = rng.choice(("", values.draw_value(draft, key)))
            draft.write(Edit((draft.get_env_file(rng.choice(list(draft.commands))), slot.variable), value))
        if chain and rng.random() < 0.3:
            values.other_default(draft, slot)
        chain.append(slot)
        draft.slots[app, key] = slot
    draft.witnesses.add(chain[0].service)
    stage = max(
        rng.sample(stages, len(stages)), key=lambda one: len(draft.list_stages(draft.get_env_file(one)))
    )
    now = values.read_variables(draft, draft.files, stage).get(key) or chain[0].default
    value = rng.choice([one for one in values.SETTINGS[key] if one != now])
    return Drift(f"setting request ({len(chain)})", chain[0], Request(stage, chain[0].service, key, value))


def _vary_port(draft: Draft, slot: Slot) -> None:
    """Give one stage a port that no default is."""
    stage, port = draft.rng.choice(list(draft.commands)), str(draft.rng.randrange(8100, 8900))
    draft.write(Edit((draft.get_env_file(stage), slot.variable), port))


def stale_address(draft: Draft) -> Cause:
    caller, target = draft.claim_call("name", [service for service, key in draft.slots if key == "PORT"])
    slot = draft.slots[draft.claim("PORT", [target]), "PORT"]
    _vary_port(draft, slot)
    draft.write(_set_address(BASE, caller, target, f"{target}:{slot.default}"))
    return Cause("stale address", [_set_address(BASE, caller, target, f"{target}:{slot}")])


def stale_probe(draft: Draft) -> Cause:
    _, store = draft.claim_call("PORT", draft.stores)
    slot = draft.slots[store, "PORT"]
    _vary_port(draft, slot)

    def probe(test: object) -> list[Edit]:
        return [edit(BASE, store, "healthcheck", "test", to=test)]

    draft.write(*probe(["CMD", "probe", slot.default]))
    return Cause(
        "stale probe",
        probe(["CMD", "probe", str(slot)]),
        {"the shell reads the port": probe("probe $$PORT")},
        {"no shell reads the port": probe(["CMD", "probe", "$$PORT"]), "no probe": probe(["NONE"])},
    )


def old_name(draft: Draft) -> Cause:
    """A locked file calls a service by a name that it no longer has."""
    caller, target = draft.claim_call("name", [*draft.apps, *draft.stores])
    name = f"{target}-{draft.rng.choice(('v1', 'old', 'primary', 'internal'))}"
    overlay = draft.rng.choice(draft.list_overlays())
    draft.write(_set_address(overlay, caller, target, f"{name}:{draft.get_port(target)}"))
    others = {"the container takes the name": [edit(BASE, target, "container_name", to=name)]}
    return Cause("old name", [edit(BASE, target, ALIASES, to=[name])], others)


def name_clash(draft: Draft) -> Cause:
    """A locked file gives a neighbour the name of a service, so its callers need another."""
    calls = draft.topology.calls
    caller, target = draft.claim_call("name", [*draft.apps, *draft.stores])
    neighbours = [
        other for pair in calls if caller in pair for other in pair if other not in (caller, target)
    ]
    impostor = draft.claim("name", (one for one in neighbours if one not in (draft.apps[0], *draft.runs)))
    draft.witnesses.add(impostor)
    draft.write(edit(draft.rng.choice(draft.list_overlays()), impostor, "hostname", to=target))
    name = f"{target}-main"
    redirects = [
        _set_address(BASE, one, target, f"{name}:{draft.get_port(target)}")
        for one, other in calls
        if other == target
    ]
    alias = edit(BASE, target, ALIASES, to=[name])
    others = {"a host name of its own": [edit(BASE, target, "hostname", to=name), *redirects]}
    return Cause("name clash", [alias, *redirects], others, {"an alias that nobody uses": [alias]})


def inherited_host(draft: Draft) -> Cause:
    """`.env` names a container that exists only with the override file, and other stages read it too."""
    caller, target = draft.claim_call("name", [*draft.apps, *draft.stores])
    variable, name = name_variable(target, "HOST"), f"{draft.project}-{target}"
    draft.write(
        edit(OVERRIDE, target, "container_name", to=name),
        _set_address(BASE, caller, target, f"${{{variable}:-{target}}}:{draft.get_port(target)}"),
        Edit((".env", variable), name),
    )
    others = {"the container has that name everywhere": [edit(BASE, target, "container_name", to=name)]}
    return Cause("inherited host", [Edit((".env", variable))], others)


def loopback_bind(draft: Draft) -> Cause:
    _, target = draft.claim_call("bind", [*draft.apps, *draft.stores])
    values.attach_env_file(draft, target, {"REGION": draft.rng.choice(REGIONS), "BIND": LOOPBACK})
    return Cause(
        "loopback bind",
        [edit(BASE, target, "environment", "BIND", to=ANY_ADDRESS)],
        {"the address is left empty": [edit(BASE, target, "environment", "BIND", to="")]},
    )


def _make_optional(draft: Draft, app: str, stages: Sequence[str]) -> str:
    """Returns a profile for it."""
    draft.runs[app] = [stage for stage in draft.commands if stage in stages]
    return draft.claim("profile", _PROFILES)


def _choose_optional_app(draft: Draft) -> str:
    return draft.choose(app for app in draft.list_steady_apps() if app not in draft.witnesses)


def _draw_stages(draft: Draft) -> list[str]:
    """Every service runs in the tightest stage, or the others could have its room."""
    others = [stage for stage in draft.commands if stage != TIGHTEST_STAGE]
    return [TIGHTEST_STAGE, *draft.rng.sample(others, draft.rng.randrange(len(others)))]


def _switch_on(draft: Draft, profile: str, stages: Sequence[str]) -> Iterator[Edit]:
    return (Edit((draft.get_env_file(stage), PROFILES, profile), True) for stage in stages)


def locked_profile(draft: Draft) -> Cause:
    """A locked file puts a service under the profile of another, which must stay off there."""
    tool = _choose_optional_app(draft)
    overlay = draft.choose(
        one for one in draft.list_overlays() if TIGHTEST_STAGE not in draft.list_stages(one)
    )
    hidden_in = draft.list_stages(overlay)
    stages = [stage for stage in draft.commands if stage not in hidden_in]
    profile = _make_optional(draft, tool, stages)
    app = _choose_optional_app(draft)
    own = _make_optional(draft, app, list(draft.commands))
    draft.write(edit(BASE, tool, "profiles", to=[profile]), edit(overlay, app, "profiles", to=[profile]))
    draft.write(*_switch_on(draft, profile, stages))
    return Cause(
        "locked profile",
        [
            edit(BASE, tool, "profiles", to=[own]),
            *_switch_on(draft, own, stages),
            *_switch_on(draft, profile, hidden_in),
        ],
        {
            "a second profile": [
                edit(BASE, app, "profiles", to=[own]),
                *_switch_on(draft, own, list(draft.commands)),
            ]
        },
        {"the profile is switched on": list(_switch_on(draft, profile, hidden_in))},
    )


def new_service(draft: Draft) -> Cause:
    app, stages = draft.claim("addition", draft.apps[:1]), _draw_stages(draft)
    profile = _make_optional(draft, app, stages)
    draft.additions[app] = get(draft.files, (BASE, "services", app, "image"))
    draft.write(edit(BASE, app, IS_MISSING, to=True))
    add = edit(BASE, app, IS_MISSING)
    repair = [add, edit(BASE, app, "profiles", to=[profile]), *_switch_on(draft, profile, stages)]
    return Cause("new service", repair, temptations={"it runs everywhere": [add]})


def _claim_exposed_app(draft: Draft) -> tuple[str, str]:
    """A service that may be published, with a port of the host."""
    app = draft.claim("ports", (app for app in draft.topology.outward[2:] if app not in draft.runs))
    draft.witnesses.add(app)
    return app, draft.claim("host port", _HOST_PORTS)


def merged_port(draft: Draft) -> Cause:
    """An overlay's `ports` add to the base's, and don't replace them."""
    app, port = _claim_exposed_app(draft)
    other = draft.claim("host port", _HOST_PORTS)
    local = [f"{LOOPBACK}:{port}:{draft.get_port(app)}"]
    draft.write(
        edit(BASE, app, "ports", to=local), edit(SERVER, app, "ports", to=[f"{other}:{draft.get_port(app)}"])
    )
    draft.openings.append(Opening(app, LOOPBACK, port, tuple(draft.list_stages(OVERRIDE))))
    draft.openings.append(Opening(app, ANY_ADDRESS, other, tuple(draft.list_stages(SERVER))))
    remove = edit(BASE, app, "ports")
    return Cause(
        "merged port", [remove, edit(OVERRIDE, app, "ports", to=local)], temptations={"it is gone": [remove]}
    )


def blank_address(draft: Draft) -> Cause:
    """An empty variable opens a port to everyone in dev, and in every stage that reads its file."""
    app, port = _claim_exposed_app(draft)
    variable, others = name_variable(app, "IP"), tuple(draft.commands)[1:]
    draft.write(edit(BASE, app, "ports", to=[f"${{{variable}-{LOOPBACK}}}:{port}:{draft.get_port(app)}"]))
    draft.write(Edit((".env", variable), ""))
    draft.openings += [Opening(app, ANY_ADDRESS, port, ("dev",)), Opening(app, LOOPBACK, port, others)]
    heirs = [draft.get_env_file(stage) for stage in draft.list_stages(".env")[1:]]
    repair = [Edit((file, variable), LOOPBACK) for file in heirs]
    return Cause("blank address", repair, temptations={"dev is closed too": [Edit((".env", variable))]})


def lost_wait(draft: Draft) -> Cause:
    """A locked file replaces what a service waits for, so the one that is left has to wait in its place."""
    apps = draft.list_steady_apps()
    app = draft.claim("waits", (one for one in apps if draft.list_stores(one)))
    needed = draft.list_stores(app)
    other = draft.claim("waits", (one for one in apps if not set(needed) <= set(draft.list_stores(one))))
    draft.witnesses |= {app, other}
    overlay = draft.rng.choice(draft.list_overlays())
    draft.write(edit(overlay, app, "depends_on", to=[other]), edit(overlay, app, REPLACES, to=["depends_on"]))

    def wait(condition: str) -> list[Edit]:
        lacking = [store for store in needed if store not in draft.list_stores(other)]
        return [edit(BASE, other, "depends_on", store, to={"condition": condition}) for store in lacking]

    return Cause("lost wait", wait(HEALTHY), temptations={"it waits only for the start": wait(STARTED)})


def _claim_stranger(draft: Draft) -> tuple[str, str, str]:
    """A service, and the variable and value of the password of a store that it doesn't call."""
    pairs = [
        (app, s) for app in draft.list_steady_apps() for s in draft.stores if s not in draft.list_stores(app)
    ]
    app, store = draft.claim("leak", pairs)
    draft.witnesses.add(app)
    slot = draft.slots[store, "PASSWORD"]
    return app, slot.variable, str(slot)


def leaky_template(draft: Draft) -> Cause:
    """A locked template brings a setting that must stay, with a password and a network that must not."""
    app, variable, password = _claim_stranger(draft)
    template = f"{draft.claim('template', [app])}-base"
    settings = {"MODE": draft.rng.choice(("strict", "lenient", "batch")), variable: password}
    draft.write(
        edit(COMMON, template, "environment", to=settings),
        edit(COMMON, template, "networks", to=[choose_network(draft)]),
        edit(BASE, app, "extends", to={"file": COMMON, "service": template}),
    )
    drop = edit(BASE, app, "extends")
    return Cause(
        "leaky template",
        [edit(BASE, app, "environment", variable, to=""), edit(BASE, app, REPLACES, to=["networks"])],
        {"the template is copied": [drop, edit(BASE, app, "environment", "MODE", to=settings["MODE"])]},
        {"the template is dropped": [drop]},
    )


def leaky_env_file(draft: Draft) -> Cause:
    app, variable, password = _claim_stranger(draft)
    values.attach_env_file(draft, app, {variable: password, "REGION": draft.rng.choice(REGIONS)})
    return Cause(
        "leaky env file",
        [edit(BASE, app, "environment", variable, to="")],
        temptations={
            "the password is passed through": [edit(BASE, app, "environment", variable, to=password)]
        },
    )


Part = Callable[[Draft], Cause | Drift]

# These can occur several times in a task, and so are in no held-out pair.
RECURRING: tuple[Part, ...] = (port_drift, setting_request, password_drift)
PARTS: dict[str, Part] = {
    part.__name__: part
    for part in (
        *RECURRING,
        borrowed_port,
        stale_address,
        stale_probe,
        old_name,
        name_clash,
        inherited_host,
        loopback_bind,
        locked_profile,
        new_service,
        merged_port,
        blank_address,
        lost_wait,
        leaky_template,
        leaky_env_file,
    )
}
# A request that is already met, or a service that is already there, would mislead nobody.
DECOYS = [part for part in (*PARTS.values(), port_drift) if part not in (setting_request, new_service)]
HELD_OUT = {
    "validation": [("old_name", "leaky_env_file"), ("stale_probe", "merged_port")],
    "test": [
        ("name_clash", "new_service"),
        ("lost_wait", "loopback_bind"),
        ("leaky_template", "blank_address"),
    ],
}
