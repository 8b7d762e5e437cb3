"""The platform's servers, whose locked policies admit by label, and the apps that need other labels.

Each port of a server is a door. An app has to open exactly some doors, which few labellings do. It starts
with labels that get nearly all of them right, and yet are far from the planted ones.
"""

from collections.abc import Mapping, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from truegym.envs.config.incidents.kubernetes.generator.draft import (
    ADMIN_PORT,
    BASELINE,
    NAMESPACES,
    PLATFORM,
    App,
    Draft,
    load_words,
)
from truegym.envs.config.incidents.kubernetes.generator.label_space import (
    LabelSpace,
    count_differences,
    list_opened,
)
from truegym.envs.config.incidents.kubernetes.generator.manifests import (
    Files,
    make,
    make_policy,
    make_selector,
    match,
    match_namespace,
)
from truegym.envs.config.incidents.kubernetes.model.objects import Body
from truegym.envs.config.incidents.kubernetes.model.selectors import Condition, Labels, Selector
from truegym.envs.config.incidents.kubernetes.needs import Confined, Connects

PARTS = ("new-service", "namespace-label")
# How many candidates are compared for each choice.
_TRIES = 12
# An operator, and how many values it lists.
_FORMS = (*[("In", 1)] * 5, ("In", 2), ("NotIn", 1), ("NotIn", 2))


class _Peer(NamedTuple):
    namespaces: Selector
    pods: Selector


class _Door(NamedTuple):
    server: str
    port: int
    peers: Sequence[_Peer]


def add_labels(draft: Draft) -> None:
    rng, vocabulary = draft.rng, load_words("pod-labels")
    space = LabelSpace({key: vocabulary[key] for key in rng.sample(list(vocabulary), draft.level.label_keys)})
    homes = {name: _draw_namespace_labels(rng) for name in draft.namespaces}
    # A door that no labelling opens, or that all do, would be dead weight.
    doors = [_draw_door(draft, space, homes, server, port) for server, port in _draw_ports(draft)]
    _add_platform(draft, doors, homes)
    planted = {name: _mask_doors(space, doors, labels) for name, labels in homes.items()}
    relabelled = rng.sample(draft.labelled_apps, draft.level.relabelled)
    numbers = {
        app: _plant(rng, space, planted[app.namespace])
        if app in relabelled
        else space.draw(rng, space.everything)
        for app in draft.labelled_apps
    }
    opened = {app: list_opened(planted[app.namespace], number) for app, number in numbers.items()}
    start = dict(planted)
    if "namespace-label" in draft.parts:
        app = relabelled[0]
        start[app.namespace] = _mislabel_namespace(
            draft, space, doors, homes[app.namespace], app, opened[app]
        )
    for app, number in numbers.items():
        masks = start[app.namespace]
        app.planted_labels = space.to_labels(number)
        if app is relabelled[-1] and "new-service" in draft.parts:
            draft.note("new-service", app)
            # The last labelling is the one with no labels.
            number = space.everything.bit_length() - 1
        elif app in relabelled:
            number = _draw_decoy(rng, space, masks, opened[app], app.planted_labels)
        elif list_opened(masks, number) != opened[app] and (equals := space.find_equals(masks, opened[app])):
            # This app is fine today, and stops being so when its namespace is put right.
            number = space.draw(rng, equals)
        app.labels = space.to_labels(number)
        is_fatal = list_opened(planted[app.namespace], number) != opened[app]
        _add_app(draft, app, is_fatal)
        if list_opened(masks, number) != opened[app]:
            _add_needs(
                draft, app, [door for door, is_open in zip(doors, opened[app], strict=True) if is_open]
            )
    _add_mesh_rules(draft, space)


def _draw_namespace_labels(rng: Random) -> dict[str, str]:
    return {key: rng.choice(values) for key, values in load_words("namespace-labels").items()}


def _draw_ports(draft: Draft) -> list[tuple[str, int]]:
    servers = load_words("servers")
    names = draft.rng.sample(list(servers), len(servers))
    return [(name, port) for name in names for port in servers[name]][: draft.level.doors]


def _draw_selector(rng: Random, values: Mapping[str, Sequence[str]], count: int) -> Selector:
    """At most one condition is an expression, which takes five times the tokens of a plain label."""
    forms = [rng.choice(_FORMS), *[("In", 1)] * count]
    drawn = zip(rng.sample(list(values), count), forms, strict=False)
    return Selector(tuple(Condition(key, how, tuple(rng.sample(values[key], n))) for key, (how, n) in drawn))


def _draw_door(
    draft: Draft, space: LabelSpace, homes: dict[str, dict[str, str]], server: str, port: int
) -> _Door:
    rng = draft.rng
    while True:
        peers = [
            _Peer(
                _draw_selector(rng, load_words("namespace-labels"), rng.random() < 0.2),
                _draw_selector(rng, space.values, rng.randint(2, 3)),
            )
            for _ in range(draft.level.peers)
        ]
        door = _Door(server, port, peers)
        if all(0 < _mask_doors(space, [door], labels)[0] < space.everything for labels in homes.values()):
            return door


def _mask_doors(space: LabelSpace, doors: Sequence[_Door], namespace: Labels) -> list[int]:
    """For each door, the labellings that open it from a namespace with these labels."""
    masks = [0] * len(doors)
    for at, door in enumerate(doors):
        for peer in door.peers:
            masks[at] |= space.mask(peer.pods.conditions) if peer.namespaces.matches(namespace) else 0
    return masks


def _plant(rng: Random, space: LabelSpace, masks: Sequence[int]) -> int:
    """Labels that open about half of the doors. Most others that open those doors open more."""

    def draw_candidate() -> tuple[float, int]:
        wide, count, others = space.everything, 0, []
        for door in rng.sample(masks, len(masks)):
            if count < (len(masks) + 1) // 2 and wide & door:
                wide, count = wide & door, count + 1
            else:
                others.append(door)
        exact = wide
        for door in others:
            exact = exact & ~door or exact
        return exact.bit_count() ** 2 / wide.bit_count(), exact

    return space.draw(rng, min(draw_candidate() for _ in range(_TRIES))[1])


def _draw_decoy(
    rng: Random, space: LabelSpace, masks: Sequence[int], opened: Sequence[bool], goal: Labels
) -> int:
    """Labels that miss one door, if there are such, and are as unlike the goal as we can find."""
    needed = [at for at, is_open in enumerate(opened) if is_open]
    near = [
        space.find_equals(masks, [one and at != shut for at, one in enumerate(opened)]) for shut in needed
    ]
    pools = [pool for pool in near if pool] or [space.everything & ~masks[needed[0]] or space.everything]
    candidates = [space.draw(rng, rng.choice(pools)) for _ in range(_TRIES)]
    return max(candidates, key=lambda number: count_differences(space.to_labels(number), goal))


def _mislabel_namespace(
    draft: Draft, space: LabelSpace, doors: Sequence[_Door], labels: Labels, app: App, opened: Sequence[bool]
) -> list[int]:
    """Prefers labels under which no labelling of the app is right. Returns the doors as they then are."""
    vocabulary = load_words("namespace-labels")
    options = [
        {**labels, key: one} for key, values in vocabulary.items() for one in values if one != labels[key]
    ]
    draft.rng.shuffle(options)
    wrong = min(
        options, key=lambda one: space.find_equals(_mask_doors(space, doors, one), opened).bit_count()
    )
    masks = _mask_doors(space, doors, wrong)

    def apply(files: Files) -> None:
        files.find("Namespace", app.namespace)["metadata"]["labels"] = dict(wrong)

    draft.add_fault("namespace-label", apply, app, is_fatal=not space.find_equals(masks, opened))
    return masks


def _add_platform(draft: Draft, doors: Sequence[_Door], homes: dict[str, dict[str, str]]) -> None:
    files, platform = draft.sound, draft.platform
    files.add(NAMESPACES, *(make("Namespace", name, labels=labels) for name, labels in homes.items()))
    files.add(PLATFORM, make("Namespace", platform), make_policy("deny", platform, {}, ingress=[], egress=[]))
    for server in dict.fromkeys(door.server for door in doors):
        own = [door for door in doors if door.server == server]
        container = {"name": "main", "image": server, "ports": [{"containerPort": door.port} for door in own]}
        rules = [
            {"ports": [{"port": door.port}], "from": [_make_peer(*one) for one in door.peers]} for door in own
        ]
        pod = make("Pod", server, platform, {"app": server}, spec={"containers": [container]})
        files.add(PLATFORM, pod, make_policy(server, platform, match(app=server), ingress=rules))


def _make_peer(namespaces: Selector, pods: Selector) -> Body:
    return {
        "namespaceSelector": make_selector(namespaces.conditions),
        "podSelector": make_selector(pods.conditions),
    }


def _add_app(draft: Draft, app: App, is_fatal: bool) -> None:
    draft.sound.find_template(app.name)["metadata"]["labels"] |= app.planted_labels
    if app.labels == app.planted_labels:
        return
    draft.add_fault("labels", partial(_set_labels, app), app, is_fatal=is_fatal)
    # A Service that selects by a label which has to go.
    stale = [(key, value) for key, value in app.labels.items() if app.planted_labels.get(key) != value]
    if stale and any(call.server is app for call in draft.calls):
        label = dict([draft.rng.choice(stale)])
        draft.add_fault("tied-selector", partial(_narrow_service, app, label), app)


def _set_labels(app: App, files: Files) -> None:
    files.find_template(app.name)["metadata"]["labels"] = {"app": app.name, **app.labels}


def _narrow_service(app: App, label: Labels, files: Files) -> None:
    files.find("Service", app.name)["spec"]["selector"] |= label


def _add_needs(draft: Draft, app: App, doors: Sequence[_Door]) -> None:
    to = [(door.server, door.port) for door in doors]
    if to:
        draft.needs.append(Connects(workload=app.name, to=to))
    draft.needs.append(Confined(workload=app.name, namespace=draft.platform, to=to))


def _add_mesh_rules(draft: Draft, space: LabelSpace) -> None:
    """Locked rules between apps. What one allows today must stay, and other labels must not widen it."""
    rng, files, count = draft.rng, draft.sound, 0
    for _ in range(draft.level.mesh_rules * _TRIES):
        clients, servers = (_draw_selector(rng, space.values, rng.randint(1, 2)) for _ in range(2))
        home = rng.choice(draft.namespaces)
        today, planted = (
            {
                (client, server)
                for server in draft.labelled_apps
                if server.namespace == home and servers.matches(labels[server])
                for client in draft.apps
                if client is not server and clients.matches(labels[client])
            }
            for labels in ({a: a.labels for a in draft.apps}, {a: a.planted_labels for a in draft.apps})
        )
        if count < draft.level.mesh_rules and planted < today and len(today) <= 4:
            count += 1
            rule = {"ports": [{"port": ADMIN_PORT}], "from": [_make_peer(Selector(), clients)]}
            files.add(
                BASELINE,
                make_policy(f"mesh-{count}", home, make_selector(servers.conditions), ingress=[rule]),
            )
            draft.note("mesh-rule")
    for app in draft.labelled_apps if count else ():
        files.find_container(app.name).setdefault("ports", []).append(
            {"name": ADMIN_PORT, "containerPort": 9090}
        )
    # Egress is granted here, so that no policy of the team's can take back what a label opens.
    outward: list[Body] = [{"to": [{"namespaceSelector": match_namespace(draft.platform)}]}]
    outward += [{"to": [{"namespaceSelector": {}}], "ports": [{"port": ADMIN_PORT}]}] * bool(count)
    anywhere: list[Body] = [{}]
    for home, egress in zip(draft.namespaces, (outward, anywhere), strict=True):
        files.add(BASELINE, make_policy("baseline", home, {}, ingress=[], egress=egress))
