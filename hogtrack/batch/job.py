"""The work on one clip, which redoes only what is missing or out of date."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import msgspec

from hogtrack.analysis import analyze
from hogtrack.atomic import remove_partial_files
from hogtrack.batch.clips import Clip, Failure
from hogtrack.batch.folders import Record, read_record, source_of, write_record
from hogtrack.errors import HogtrackError, naming
from hogtrack.labels import fix_file
from hogtrack.output.files import output_names, write_outputs
from hogtrack.output.headline import headline
from hogtrack.pose.keypoints import keypoint_file
from hogtrack.result import RESULT, Result, load
from hogtrack.swings.finishing import chosen_plugins


class Request(msgspec.Struct, frozen=True, kw_only=True):
    """What a run asks of every clip."""

    models: str  # the fingerprint of the models in use
    stills: bool = True
    overlay: bool = False
    redo: bool = False
    read_ahead: bool = False  # worth a second thread only while no other clip needs the core


class Job(msgspec.Struct, frozen=True):
    clip: Clip
    folder: Path
    request: Request


class Done(msgspec.Struct, frozen=True):
    """A finished clip, in few enough words to pass between processes and print."""

    path: Path
    folder: Path
    swings: list[list[str]]  # some lines about each
    reason: str | None
    warnings: list[str]
    reused: bool


Outcome = Done | Failure


def run_job(job: Job, progress: Callable[[float], None] | None = None) -> Outcome:
    """Bring a clip's folder up to date. Whatever goes wrong comes back as a Failure."""
    path = job.clip.path
    try:
        return _update_folder(job, progress)
    except HogtrackError as error:
        return Failure(path, str(error))
    except Exception as error:  # a fault of ours on one clip must not cost the user the other 199
        return Failure(path, f"{path}: internal error ({error!r}); hogtrack.analyze shows the traceback")


def _update_folder(job: Job, progress: Callable[[float], None] | None) -> Done:
    clip, folder = job.clip, job.folder
    key = _key(job)
    record = read_record(folder) or Record(source_of(clip.path))
    result = None
    if record.key == key and not job.request.redo:
        with suppress(HogtrackError):
            result = load(folder / RESULT)
    reused = result is not None
    if result is None:
        result = analyze(
            clip.path,
            clip.options,
            rotate=clip.rotate,
            start=clip.start,
            end=clip.end,
            fix=clip.fix,
            progress=progress,
            read_ahead=job.request.read_ahead,
        )
        result.golfer, result.club = clip.golfer, clip.club
        # Old files go before the new key is recorded, so a file that exists under a key is always right.
        # result.json goes first, so that nothing can be reused from a half-cleared folder.
        with naming(folder):
            for name in output_names(record.swings):
                (folder / name).unlink(missing_ok=True)
        write_record(folder, Record(record.source, key, len(result.swings)))
    remove_partial_files(folder)
    write_outputs(result, clip.path, folder, job.request.stills, job.request.overlay)
    return Done(clip.path, folder, _describe(result), result.reason, result.warnings, reused)


def _key(job: Job) -> str:
    clip = job.clip
    with naming(clip.path):
        status = clip.path.stat()
    fixes = _content(fix_file(clip.path, clip.fix))
    keypoints = _content(clip.options.keypoints and keypoint_file(clip.path, clip.options.keypoints))
    plugins = [plugin.package for plugin in chosen_plugins(clip.options)]
    # Paths are left out: what counts is the content of the fix file, the keypoints and the models.
    options = msgspec.structs.replace(clip.options, models=None, keypoints=None), keypoints, plugins
    settings = options, clip.rotate, clip.start, clip.end, clip.golfer, clip.club
    facts = version("hogtrack"), job.request.models, status.st_size, status.st_mtime_ns, fixes, settings
    return hashlib.sha256(msgspec.json.encode(facts)).hexdigest()


def _content(file: Path | None) -> bytes:
    if file is None:
        return b""
    with naming(file):
        return file.read_bytes()


def _describe(result: Result) -> list[list[str]]:
    return [
        [
            f"{swing.frames[0].time:.2f} to {swing.frames[-1].time:.2f} s, {swing.view},"
            f" {swing.handedness}-handed, quality {swing.quality:.2f}",
            *headline(swing.measures),
        ]
        for swing in result.swings
    ]
