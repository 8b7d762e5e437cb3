"""Write runs as one HTML page. Episodes are packed in small chunks, which the page unpacks on demand."""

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

from truegym.rollouts.analysis.summary import RunSummary, compare
from truegym.rollouts.report.views import PictureEmbedder, build_episode_view
from truegym.rollouts.store.run_folder import RunFolder, open_output

_EPISODES_PER_CHUNK = 20
_MAX_FAILURE_CAUSES = 20
_SCRIPTS = ("dom.js", "diff.js", "charts.js", "overview.js", "viewer.js", "episodes.js")


def write_report(runs: Sequence[RunFolder], out: Path, max_pictures: int) -> None:
    """The first run is the baseline that the others are compared with."""
    folder = files("truegym.rollouts.report")
    script = "\n".join((folder / name).read_text("utf-8") for name in _SCRIPTS)
    names = _choose_names(runs)
    page = Environment(autoescape=True).from_string((folder / "page.html").read_text("utf-8"))
    pieces = page.generate(
        title=" vs ".join(names),
        style=(folder / "report.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        blobs=_build_blobs(runs, names, PictureEmbedder(max_pictures)),
    )
    with open_output(out) as file:
        file.writelines(piece.encode() for piece in pieces)


def _choose_names(runs: Sequence[RunFolder]) -> list[str]:
    """Name the runs by their agents if those differ, else by their folders, numbered if need be."""
    labels = [run.info.settings.short_label for run in runs]
    folders = [run.path.resolve().name for run in runs]
    numbered = [f"{folder} ({number})" for number, folder in enumerate(folders, 1)]
    return next(names for names in (labels, folders, numbered) if len(set(names)) == len(runs))


def _build_blobs(
    runs: Sequence[RunFolder], names: list[str], pictures: PictureEmbedder
) -> Iterator[tuple[str, str]]:
    """Yield each piece of data with its id. All are base64, so a model's text can never act as markup."""
    index: list[list[Any]] = []
    chunk: list[dict[str, Any]] = []
    for position, run in enumerate(runs):
        for episode in run.read_episodes():
            identity = [position, episode.number, episode.env, episode.difficulty, episode.task_id]
            result = [episode.score, episode.success, episode.ending, len(episode.steps), episode.unparsed]
            index.append([*identity, episode.rollout, *result])
            chunk.append(build_episode_view(run, episode, pictures))
            yield from pictures.take_new()
            if len(chunk) == _EPISODES_PER_CHUNK:
                yield f"chunk-{(len(index) - 1) // _EPISODES_PER_CHUNK}", _pack(chunk)
                chunk = []
    if chunk:
        yield f"chunk-{len(index) // _EPISODES_PER_CHUNK}", _pack(chunk)
    summaries = [RunSummary(run) for run in runs]
    baseline = summaries[0]
    overview = [
        {
            "name": name,
            "info": run.info.model_dump(mode="json"),
            "planned": len(run.read_schedule()),
            "rows": [asdict(row) for row in summary.build_rows()],
            "versus": [] if summary is baseline else [asdict(each) for each in compare(baseline, summary)],
            "failures": Counter(each.error for each in run.read_failures()).most_common(_MAX_FAILURE_CAUSES),
        }
        for name, run, summary in zip(names, runs, summaries, strict=True)
    ]
    yield "overview", _pack({"runs": overview, "index": index, "chunkSize": _EPISODES_PER_CHUNK})


def _pack(data: object) -> str:
    text = json.dumps(data, separators=(",", ":"), ensure_ascii=False)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
