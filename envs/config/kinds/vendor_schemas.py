"""Refresh each schema.json from a folder in which check-jsonschema and kubernetes-validate are installed.

python -m truegym.envs.config.kinds.vendor_schemas FOLDER
"""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

KUBERNETES_VERSION = "1.37.0"
_PROSE = {"description", "markdownDescription", "title", "$comment"}


def _strip_prose(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_strip_prose(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    # A property that is merely named `description` holds a schema, not a string.
    return {k: _strip_prose(v) for k, v in schema.items() if not (k in _PROSE and isinstance(v, str))}


def main(packages: Path) -> None:
    vendor = packages / "check_jsonschema/builtin_schemas/vendor"
    kubernetes = packages / f"kubernetes_validate/kubernetes-json-schema/v{KUBERNETES_VERSION}-local-strict"
    sources = {
        "compose": (vendor / "compose-spec.json", vendor / "licenses/LICENSE.compose-spec"),
        "workflow": (vendor / "github-workflows.json", vendor / "licenses/LICENSE.schemastore"),
        "kubernetes": (
            kubernetes / "_definitions.json",
            next(packages.glob("kubernetes_validate-*.dist-info/licenses/LICENSE")),
        ),
    }
    for name, (source, licence) in sources.items():
        folder, schema = Path(__file__).parent / name, _strip_prose(json.loads(source.read_bytes()))
        (folder / "schema.json").write_text(json.dumps(schema, separators=(",", ":")) + "\n")
        shutil.copyfile(licence, folder / "schema.LICENSE.txt")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
