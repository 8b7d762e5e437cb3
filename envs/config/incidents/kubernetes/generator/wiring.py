"""Services, addresses and secrets, and their faults. Those of one call stack, so that each hides the next."""

from collections.abc import Callable

from truegym.envs.config.incidents.kubernetes.generator.draft import CONFIG, Call, Draft
from truegym.envs.config.incidents.kubernetes.generator.manifests import Files, make
from truegym.envs.config.incidents.kubernetes.model.objects import Body
from truegym.envs.config.incidents.kubernetes.needs import Calls, Reads

_ENDPOINTS = "endpoints"
_SERVICE_PORT = 80

# Prepares the sound manifests, and returns what breaks them.
Part = Callable[[Draft, Call], Callable[[Files], object]]


def add_wiring(draft: Draft) -> None:
    for call in draft.calls:
        _wire(draft, call)
    # The first call is the one that is sure to cross namespaces.
    for table in (_ADDRESS_PARTS, _SERVICE_PARTS, _SECRET_PARTS):
        parts = sorted(draft.list_parts(table), key=lambda part: part != "short-name")
        for part, call in zip(parts, draft.calls, strict=False):
            draft.add_fault(part, table[part](draft, call), call.client, call.server)


def _wire(draft: Draft, call: Call) -> None:
    client, server, files = call.client, call.server, draft.sound
    files.find_container(server.name)["ports"] = [{"name": "http", "containerPort": server.port}]
    port = {"port": _SERVICE_PORT, "targetPort": draft.rng.choice(["http", server.port])}
    spec = {"selector": {"app": server.name}, "ports": [port]}
    files.add(server.file, make("Service", server.name, server.namespace, spec=spec))
    if all(one["metadata"]["namespace"] != client.namespace for one in files.list_kind("ConfigMap")):
        files.add(CONFIG, make("ConfigMap", _ENDPOINTS, client.namespace, data={}))
    _find_addresses(files, call)[call.variable] = f"{_get_host(call)}:{_SERVICE_PORT}"
    files.find_container(client.name)["envFrom"] = [{"configMapRef": {"name": _ENDPOINTS}}]
    draft.needs.append(
        Calls(workload=client.name, variable=call.variable, server=server.name, port=server.port)
    )


def _get_host(call: Call) -> str:
    is_near = call.client.namespace == call.server.namespace
    return call.server.name if is_near else f"{call.server.name}.{call.server.namespace}"


def _find_addresses(files: Files, call: Call) -> Body:
    data: Body = files.find("ConfigMap", _ENDPOINTS, call.client.namespace)["data"]
    return data


def _find_variables(files: Files, call: Call) -> list[Body]:
    variables: list[Body] = files.find_container(call.client.name).setdefault("env", [])
    return variables


def _find_variable(files: Files, call: Call, name: str) -> Body:
    return next(one for one in _find_variables(files, call) if one["name"] == name)


def _find_service(files: Files, call: Call) -> Body:
    spec: Body = files.find("Service", call.server.name)["spec"]
    return spec


def _shorten_name(draft: Draft, call: Call) -> Callable[[Files], object]:
    return lambda files: _find_addresses(files, call).update(
        {call.variable: f"{call.server.name}:{_SERVICE_PORT}"}
    )


def _use_container_port(draft: Draft, call: Call) -> Callable[[Files], object]:
    return lambda files: _find_addresses(files, call).update(
        {call.variable: f"{_get_host(call)}:{call.server.port}"}
    )


def _shadow_variable(draft: Draft, call: Call) -> Callable[[Files], object]:
    """A later ConfigMap has an old address, and a setting that has to stay."""
    name, client = f"{call.client.name}-tuning", call.client
    draft.sound.add(CONFIG, make("ConfigMap", name, client.namespace, data={"TIMEOUT": "30s"}))
    draft.sound.find_container(client.name)["envFrom"].append({"configMapRef": {"name": name}})
    stale = f"{call.server.name}.{draft.platform}:{_SERVICE_PORT}"
    return lambda files: files.find("ConfigMap", name)["data"].update({call.variable: stale})


def _misname_key(draft: Draft, call: Call) -> Callable[[Files], object]:
    """Making the reference optional starts the pod, and leaves it without the address."""
    key, addresses = f"{call.server.name}.address", _find_addresses(draft.sound, call)
    name = f"{call.server.name}-client"
    draft.sound.add(
        CONFIG, make("ConfigMap", name, call.client.namespace, data={key: addresses.pop(call.variable)})
    )
    source = {"configMapKeyRef": {"name": name, "key": key}}
    _find_variables(draft.sound, call).append({"name": call.variable, "valueFrom": source})
    wrong = key.replace(".", "-")
    return lambda files: _find_variable(files, call, call.variable)["valueFrom"]["configMapKeyRef"].update(
        key=wrong
    )


def _define_too_late(draft: Draft, call: Call) -> Callable[[Files], object]:
    host = f"{call.server.name.upper()}_HOST"
    del _find_addresses(draft.sound, call)[call.variable]
    address = {"name": call.variable, "value": f"$({host}):{_SERVICE_PORT}"}
    _find_variables(draft.sound, call).extend([{"name": host, "value": _get_host(call)}, address])
    return lambda files: _find_variables(files, call).reverse()


def _rename_target(draft: Draft, call: Call) -> Callable[[Files], object]:
    """Renaming the container's port instead would shut the policies that name it."""
    return lambda files: _find_service(files, call)["ports"][0].update(targetPort="web")


def _drop_target(draft: Draft, call: Call) -> Callable[[Files], object]:
    return lambda files: _find_service(files, call)["ports"][0].pop("targetPort")


def _widen_selector(draft: Draft, call: Call) -> Callable[[Files], object]:
    """The Service selects by a label that another app of its namespace has too."""
    _find_service(draft.sound, call)["ports"][0]["targetPort"] = call.server.port
    near = [app for app in draft.apps if app.namespace == call.server.namespace and app is not call.server]
    label = {"part-of": call.server.name}
    # With no such app, the label is on no pod at all.
    members = [call.server, draft.rng.choice(near)] if near else []

    def apply(files: Files) -> None:
        _find_service(files, call)["selector"] = dict(label)
        for app in members:
            files.find_template(app.name)["metadata"]["labels"] |= label

    return apply


def _add_secret(draft: Draft, call: Call, name: str, variable: str) -> str:
    source = f"{call.client.name}-{name}"
    data = {key: f"{draft.rng.getrandbits(24):06x}-example" for key in ("current", "previous")}
    draft.sound.add(CONFIG, make("Secret", source, call.client.namespace, stringData=data))
    draft.needs.append(
        Reads(workload=call.client.name, name=variable, kind="Secret", source=source, key="current")
    )
    return source


def _read_old_secret(draft: Draft, call: Call) -> Callable[[Files], object]:
    source = {"secretKeyRef": {"name": _add_secret(draft, call, "token", "TOKEN"), "key": "current"}}
    _find_variables(draft.sound, call).append({"name": "TOKEN", "valueFrom": source})
    return lambda files: _find_variable(files, call, "TOKEN")["valueFrom"]["secretKeyRef"].update(
        key="previous"
    )


def _leave_out_file(draft: Draft, call: Call) -> Callable[[Files], object]:
    """Listing `items` hides the other keys, and dropping the list would rename the file that is there."""
    source, client = _add_secret(draft, call, "keys", "/etc/keys/new.pem"), call.client.name
    items = [{"key": "previous", "path": "old.pem"}, {"key": "current", "path": "new.pem"}]
    draft.sound.find_pod(client)["volumes"] = [
        {"name": "keys", "secret": {"secretName": source, "items": items}}
    ]
    draft.sound.find_container(client)["volumeMounts"] = [{"name": "keys", "mountPath": "/etc/keys"}]
    return lambda files: files.find_pod(client)["volumes"][0]["secret"]["items"].pop()


_ADDRESS_PARTS: dict[str, Part] = {
    "short-name": _shorten_name,
    "container-port": _use_container_port,
    "shadowed-variable": _shadow_variable,
    "missing-key": _misname_key,
    "late-variable": _define_too_late,
}
_SERVICE_PARTS: dict[str, Part] = {
    "target-name": _rename_target,
    "default-target": _drop_target,
    "wide-selector": _widen_selector,
}
_SECRET_PARTS: dict[str, Part] = {"old-secret": _read_old_secret, "hidden-file": _leave_out_file}
PARTS = (*_ADDRESS_PARTS, *_SERVICE_PARTS, *_SECRET_PARTS)
