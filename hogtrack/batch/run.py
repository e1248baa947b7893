"""A batch from start to end: a folder for each clip, then the jobs, in whichever place suits."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from hogtrack.batch.clips import Clip, Failure
from hogtrack.batch.folders import OutputFolders, release_if_unused
from hogtrack.batch.job import Job, Outcome, Request, run_job
from hogtrack.errors import HogtrackError


def run_batch(
    clips: Sequence[Clip],
    out: Path,
    request: Request,
    *,
    processes: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[float], None] | None = None,
) -> Iterator[Outcome]:
    """Give each clip's outcome as it ends, in no fixed order.

    `processes` defaults to the cores available. A lone clip runs in this process, and only then is
    `progress` called, with the share done.
    """
    folders = OutputFolders(out.absolute() if scheduler else out)
    jobs = []
    try:
        for clip in clips:
            try:
                jobs.append(Job(_absolute(clip) if scheduler else clip, folders.claim(clip.path), request))
            except HogtrackError as error:
                yield Failure(clip.path, f"{clip.path}: no folder for its result ({error})")
        if len(jobs) == 1 and not scheduler:
            yield run_job(replace(jobs[0], request=replace(request, read_ahead=True)), progress)
        elif jobs:
            # A lone clip is spared the time that importing joblib takes.
            from joblib import cpu_count

            from hogtrack.batch.workers import run_locally, run_on_cluster

            if scheduler:
                yield from run_on_cluster(run_job, jobs, scheduler)
            else:
                yield from run_locally(run_job, jobs, processes or cpu_count())
    finally:
        for job in jobs:
            release_if_unused(job.folder)


def _absolute(clip: Clip) -> Clip:
    """The clip as a worker in another working directory must be told of it."""
    models, keypoints = (path and path.absolute() for path in (clip.options.models, clip.options.keypoints))
    options = replace(clip.options, models=models, keypoints=keypoints)
    return replace(clip, path=clip.path.absolute(), fix=clip.fix and clip.fix.absolute(), options=options)
