"""The list of kinds, and detection of a file's kind."""

import re

from truegym.envs.config.kinds.compose.kind import Compose
from truegym.envs.config.kinds.kind import Kind
from truegym.envs.config.kinds.kubernetes.kind import Kubernetes
from truegym.envs.config.kinds.training.kind import Training
from truegym.envs.config.kinds.workflow.kind import Workflow

# If a file matches several kinds, the first one wins. Add a new kind at the end.
KINDS: dict[str, Kind] = {kind.name: kind for kind in (Kubernetes(), Workflow(), Compose(), Training())}

_KEY = re.compile(r"""(?:^|[\r{,])[ \t-]*["']?([A-Za-z_][\w-]{0,60})["']?[ \t]*:""", re.MULTILINE)
_TOP_KEY = re.compile(r"""(?:^|\r)["']?([A-Za-z_][\w-]{0,60})["']?[ \t]*:""", re.MULTILINE)


def detect_kind(text: str) -> Kind | None:
    """Keys are found with a pattern, so that this also works on a file that does not parse."""
    keys = set(_KEY.findall(text))
    top_keys = set(_TOP_KEY.findall(text)) or keys
    match = next((kind for kind in KINDS.values() if kind.is_match(keys, top_keys)), None)
    return match or next((kind for kind in KINDS.values() if kind.is_weak_match(keys)), None)
