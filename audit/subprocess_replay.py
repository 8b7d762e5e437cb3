"""Play the episodes given on standard input, and print each one's fingerprints and score."""

import json
import pkgutil
import sys

from truegym.audit.audited_env import as_policy, record_trace


def main() -> None:
    with pkgutil.resolve_name(sys.argv[1])() as env:
        traces = [
            record_trace(env, one["reset"], as_policy(map(env.action_type.model_validate, one["actions"])))
            for one in json.load(sys.stdin)
        ]
    print(json.dumps([(trace.fingerprints, trace.score) for trace in traces]))
