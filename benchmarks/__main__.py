"""`python -m benchmarks [NAME…]` prints each figure beside its baseline and target."""

import importlib
import sys

from benchmarks.harness import Figure

# The side-by-side ratios. The other modules here are long sweeps, run by name.
DEFAULT = ["config", "sandbox", "rust", "skills", "algebra", "gui", "crates", "resets", "rollouts", "server"]


def line(figure: Figure) -> str:
    bounds = {"at least": figure.at_least, "at most": figure.at_most}
    target = ", ".join(f"{word} {bound:g}" for word, bound in bounds.items() if bound is not None)
    verdict = f"  [{target}: {'MISSED' if figure.missed else 'met'}]" if target else ""
    return f"  {figure.name}: {figure.value:,.4g}{verdict}" + (
        f"\n      {figure.detail}" if figure.detail else ""
    )


def main() -> None:
    missed = False
    for name in sys.argv[1:] or DEFAULT:
        print(name, flush=True)
        for figure in importlib.import_module(f"benchmarks.{name}").measure():
            print(line(figure), flush=True)
            missed |= figure.missed
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
