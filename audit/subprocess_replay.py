"""Play the episodes on standard input in this process, and print what each showed and scored."""

import json
import pkgutil
import sys

from truegym.audit.subject import script, trace


def main() -> None:
    with pkgutil.resolve_name(sys.argv[1])() as env:
        traces = [
            trace(env, episode["reset"], script(map(env.action_type.model_validate, episode["actions"])))
            for episode in json.load(sys.stdin)
        ]
    print(json.dumps([(played.seen, played.score) for played in traces]))
