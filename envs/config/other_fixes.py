"""Fixes that differ from the intended one, and that a careful engineer would accept as well."""

import re
from collections.abc import Collection
from functools import partial
from typing import Any

from truegym.envs.config.faults.slips import with_word
from truegym.envs.config.goal import Allowance, Flaw, accepting
from truegym.envs.config.rules import units
from truegym.envs.config.rules.findings import mapping
from truegym.envs.config.rules.kinds import KUBERNETES, TRAINING, WORKFLOW, Kind
from truegym.envs.config.rules.kubernetes_pods import manifests, port_numbers
from truegym.envs.config.rules.kubernetes_schema import served
from truegym.envs.config.yaml_text.paths import ABSENT, Path, get, identical

_SWITCHES = ("bf16", "fp16", "load_in_4bit", "load_in_8bit")
_SIZES = ("memory", "storage", "ephemeral-storage", "sizeLimit")
# 1GB is 953.7Mi, which people round.
_ROUNDING = 0.002


def other_fixes(kind: Kind, flaw: Flaw, intended: list[Any]) -> list[Allowance]:
    """Only a wrong value can leave a doubt. A fault in a key, or in the syntax, leaves its value on show."""
    faulty = flaw.faulty_values[:1]
    if not faulty or not all(identical(value, faulty[0]) for value in flaw.faulty_values):
        return []
    return [
        accepting(at, partial(is_other_fix, kind, at, faulty[0], intended))
        for at in flaw.places
        if len(at) > 1
    ]


def is_other_fix(kind: Kind, path: Path, faulty: Any, intended: list[Any], value: Any) -> bool:
    """Whether `value` is another fair reading of the `faulty` one."""
    key, wanted = path[-1], get(intended, path)
    if kind is WORKFLOW:
        return type(faulty) is float and value == f"{wanted}.x"
    if kind is TRAINING:
        return key in _SWITCHES and all(setting is False or setting is ABSENT for setting in (wanted, value))
    if kind is not KUBERNETES:
        return False
    if key in _SIZES:
        return _is_other_size(faulty, value)
    if key == "restartPolicy" and wanted == "Always":
        return value is ABSENT and faulty in ("Never", "OnFailure")
    if key == "restartPolicy":
        return faulty in ("Always", ABSENT) and value in ("Never", "OnFailure")
    if key == "apiVersion":
        return value in list(served().get(str(mapping(get(intended, path[:-1])).get("kind")), ()))
    if key == "targetPort" or path[-2:] in (("httpGet", "port"), ("tcpSocket", "port")):
        owners = [m for m in manifests(intended) if key == "targetPort" or m.path[0] == path[0]]
        ports = [pair for owner in owners for pair in port_numbers(owner.containers).items()]
        return (wanted, value) in ports or (value, wanted) in ports
    return False


def _is_other_size(faulty: Any, value: Any) -> bool:
    """`512mb` and `512m` may be meant in powers of ten or of two."""
    size, given = re.fullmatch(r"([\d.]+) ?(?:m|([kmgt])b)", str(faulty).lower()), units.quantity(value)
    if not size or not given or (units.quantity(faulty) and not str(faulty).endswith("m")):
        return False
    letter = (size[2] or "m").upper()
    readings = (units.quantity(size[1] + unit) for unit in (f"{letter}i", letter.replace("K", "k")))
    return any(reading and abs(given / reading - 1) < _ROUNDING for reading in readings)


def renamed_declaration(intended: list[Any], declared: str, used: str, uses: Collection[Path]) -> Allowance:
    """The name may be changed where it is declared, and left as it is in `uses`."""

    def is_renaming(path: Path, data: list[Any]) -> bool:
        if path[-1:] in ((declared,), (used,)):
            old, new = (*path[:-1], declared), (*path[:-1], used)
            if get(data, old) is ABSENT and get(intended, new) is ABSENT:
                return identical(get(data, new), get(intended, old))
        was = get(intended, path)
        return isinstance(was, str) and get(data, path) == with_word(was, declared, used)

    return lambda path, attempt: (
        is_renaming(path, attempt.data)
        and any(other not in uses and is_renaming(other, attempt.data) for other in attempt.changed)
    )
