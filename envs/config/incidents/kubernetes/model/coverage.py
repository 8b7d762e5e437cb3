"""Hold still whatever the model can't tell the effect of, so that no repair can rest on it."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from truegym.envs.config import datafiles
from truegym.envs.config.incidents.kubernetes.model.objects import ApiObject
from truegym.envs.config.kinds.kubernetes.manifests import POD_TEMPLATES

_FIELDS = "incidents/kubernetes/model/fields.yaml"
_NOT_SIMULATED = "is outside what is simulated here, so it can't be added, changed or removed"


def check_coverage(start: Sequence[ApiObject], objects: Sequence[ApiObject]) -> None:
    kinds = datafiles.load(_FIELDS)["kinds"]
    before, after = {one.key: one for one in start}, {one.key: one for one in objects}
    for key, one in (before | after).items():
        old, new = before.get(key), after.get(key)
        if old and new and old.body == new.body:
            continue
        if one.kind not in kinds:
            raise one.reject(f"an object of this kind {_NOT_SIMULATED}")
        # A workload that comes or goes is a change of behaviour, which the requirements judge.
        if one.kind in POD_TEMPLATES and not (old and new):
            continue
        old_rest, new_rest = (
            set(_list_rest(side.body, kinds[one.kind])) if side else set() for side in (old, new)
        )
        if changed := old_rest ^ new_rest:
            raise one.reject(f"{min(changed)[0]} {_NOT_SIMULATED}")


def _list_rest(value: Any, free: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Each field that `free` doesn't list, with its value."""
    if free == "any" or (isinstance(free, list) and value in free):
        return
    if not isinstance(free, dict):
        yield path, json.dumps(value, sort_keys=True)
    elif isinstance(value, list):
        for item in value:
            yield from _list_rest(item, free, f"{path}[{item.get('name', '')}]")
    else:
        for key, item in value.items():
            yield from _list_rest(item, free.get(key), f"{path}.{key}" if path else key)
