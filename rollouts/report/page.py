"""Write runs as one HTML page. Episodes are packed in small chunks that the page opens only when asked."""

from __future__ import annotations

import base64
import gzip
import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment

from truegym.rollouts.analysis.summary import Tally, compare
from truegym.rollouts.report.views import Pictures, episode_view
from truegym.rollouts.store.run_folder import Run, output_file

_EPISODES_A_CHUNK = 20
_FAILURE_CAUSES_SHOWN = 20
_SCRIPTS = ("dom.js", "diff.js", "charts.js", "overview.js", "viewer.js", "episodes.js")


def write_report(runs: Sequence[Run], out: Path, max_pictures: int = 2000) -> None:
    """The first run is the baseline that the others are compared with."""
    folder = files("truegym.rollouts.report")
    script = "\n".join((folder / name).read_text("utf-8") for name in _SCRIPTS)
    names = _names(runs)
    page = Environment(autoescape=True).from_string((folder / "page.html").read_text("utf-8"))
    pieces = page.generate(
        title=" vs ".join(names),
        style=(folder / "report.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        blobs=_blobs(runs, names, Pictures(max_pictures)),
    )
    with output_file(out) as file:
        file.writelines(piece.encode() for piece in pieces)


def _names(runs: Sequence[Run]) -> list[str]:
    """The shortest kind of name that tells the runs apart."""
    labels = [run.info.settings.label.rstrip("/").rpartition("/")[2] for run in runs]
    folders = [run.path.resolve().name for run in runs]
    numbered = [f"{folder} ({number})" for number, folder in enumerate(folders, 1)]
    return next(names for names in (labels, folders, numbered) if len(set(names)) == len(runs))


def _blobs(runs: Sequence[Run], names: list[str], pictures: Pictures) -> Iterator[tuple[str, str]]:
    """Each piece of data with its id. All are base64, so no text of a model's can act as markup."""
    index: list[list[Any]] = []
    chunk: list[dict[str, Any]] = []
    for position, run in enumerate(runs):
        for episode in run.episodes():
            place = [position, episode.number, episode.env, episode.difficulty, episode.task_id]
            result = [episode.score, episode.success, episode.ending, len(episode.steps), episode.unparsed]
            index.append([*place, episode.rollout, *result])
            chunk.append(episode_view(run, episode, pictures))
            yield from pictures.take_new()
            if len(chunk) == _EPISODES_A_CHUNK:
                yield f"chunk-{(len(index) - 1) // _EPISODES_A_CHUNK}", _packed(chunk)
                chunk = []
    if chunk:
        yield f"chunk-{len(index) // _EPISODES_A_CHUNK}", _packed(chunk)
    tallies = [Tally(run) for run in runs]
    overview = [
        {
            "name": name,
            "info": run.info.model_dump(mode="json"),
            "planned": len(run.plan()),
            "rows": [asdict(row) for row in tally.rows()],
            "versus": [asdict(each) for each in compare(tallies[0], tally)]
            if tally is not tallies[0]
            else [],
            "failures": Counter(each.error for each in run.failures()).most_common(_FAILURE_CAUSES_SHOWN),
        }
        for name, run, tally in zip(names, runs, tallies, strict=True)
    ]
    yield "overview", _packed({"runs": overview, "index": index, "chunkSize": _EPISODES_A_CHUNK})


def _packed(data: object) -> str:
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
