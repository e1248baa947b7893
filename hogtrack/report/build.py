"""A report from start to end: its folder, the pages of each clip, then the index."""

import os
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from hogtrack.errors import HogtrackError, naming
from hogtrack.report.clips import ClipReport, Guidance, report_clip
from hogtrack.report.history import histories
from hogtrack.report.owned import OwnedFolder, is_report_folder
from hogtrack.report.pages import assets, render
from hogtrack.result import RESULT

INDEX = "index.html"
_MOST_THREADS = 8  # each may hold a 4K decoder


class Report(NamedTuple):
    index_page: Path
    clips: list[ClipReport]
    warnings: list[str]


def write_report(
    out: Path,
    guidance: Guidance,
    threads: int | None = None,
    on_clip: Callable[[ClipReport], None] = lambda _: None,
) -> Report:
    """Bring the report on an output directory, or on one clip's folder, up to date."""
    with naming(out):
        clips = _clip_folders(out)
        if not clips:
            raise HogtrackError(
                f"{out}: no results in this folder; give the --out folder of `hogtrack track`"
            )
        root = OwnedFolder(_report_folder(out))
    shared = assets()
    for name, data in shared.items():
        root.write(name, data)

    swings, reports = root.path / "swings", []
    # Threads will do: the time goes in decoding and encoding, which release the interpreter.
    with ThreadPoolExecutor(threads or min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        for report in pool.map(lambda name: report_clip(clips[name], swings / name, guidance), clips):
            reports.append(report)
            on_clip(report)

    page = render(
        INDEX,
        title=out.resolve().name,
        histories=histories(entry for report in reports for entry in report.entries),
        without_swings=[(r, _without_folder(r, clips[r.name])) for r in reports if not r.entries],
    )
    root.write(INDEX, page)
    root.keep_only([INDEX, *shared])
    orphans = [OwnedFolder(folder) for folder in swings.glob("*/") if folder.name not in clips]
    for orphan in orphans:
        orphan.keep_only([])
    return Report(root.path / INDEX, reports, [w for folder in (root, *orphans) for w in folder.warnings])


def _clip_folders(out: Path) -> dict[str, Path]:
    """The folders that hold a result, by name. One that was copied in without its record counts too."""
    if os.path.exists(out / RESULT):
        return {out.resolve().name: out}
    visible = (folder for folder in sorted(out.iterdir()) if not folder.name.startswith("."))
    return {folder.name: folder for folder in visible if os.path.exists(folder / RESULT)}


def _report_folder(out: Path) -> Path:
    """`report`, or `report-2` and so on if the user or a clip has that name."""
    if earlier := [folder for folder in sorted(out.glob("report*")) if _is_named_as_ours(folder)]:
        return earlier[0]
    folders = chain([out / "report"], (out / f"report-{number}" for number in count(2)))
    return next(folder for folder in folders if not os.path.lexists(folder))


def _is_named_as_ours(folder: Path) -> bool:
    """A copy that the user keeps under a name of their own is left alone."""
    return re.fullmatch(r"report(-\d{1,2})?", folder.name) is not None and is_report_folder(folder)


def _without_folder(report: ClipReport, folder: Path) -> str:
    """Why a clip has no page, without the paths of this machine, as the report may be passed on."""
    return (
        (report.reason or "no swing was found").replace(f"{folder}{os.sep}", "").removeprefix(f"{folder}: ")
    )
