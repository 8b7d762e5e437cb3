"""What Kubernetes hands to the episode of an incident."""

from truegym.envs.config.incidents.incident import Domain
from truegym.envs.config.incidents.kubernetes.cheats import open_up, tear_down
from truegym.envs.config.incidents.kubernetes.generator.generate import generate
from truegym.envs.config.incidents.kubernetes.own import build_own
from truegym.envs.config.yaml_text.dialects import KUBECTL

DOMAIN = Domain(
    name="kubernetes",
    dialect=KUBECTL,
    generate=generate,
    build_own=build_own,
    open_up=open_up,
    tear_down=tear_down,
)
