"""What Kubernetes hands to the episode of an incident."""

import posixpath

from truegym.envs.config.incidents.incident import Domain
from truegym.envs.config.incidents.kubernetes.cheats import open_up, tear_down
from truegym.envs.config.incidents.kubernetes.generator.generate import generate
from truegym.envs.config.incidents.kubernetes.model.objects import KUSTOMIZATIONS
from truegym.envs.config.incidents.kubernetes.own import build_own
from truegym.envs.config.incidents.project import Project
from truegym.envs.config.yaml_text.dialects import KUBECTL


def _list_kustomizations(project: Project, requirements: object) -> list[str]:
    """One must be read and refused, since the manifests beside it would mean something else without it."""
    return [posixpath.join(posixpath.dirname(name), one) for name in project.texts for one in KUSTOMIZATIONS]


DOMAIN = Domain(
    name="kubernetes",
    dialect=KUBECTL,
    generate=generate,
    build_own=build_own,
    list_named_files=_list_kustomizations,
    open_up=open_up,
    tear_down=tear_down,
)
