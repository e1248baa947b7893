"""Running jobs in other processes, here or on a Dask cluster, so that a crash costs only its own clip."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from glob import glob

from joblib.externals.loky import ProcessPoolExecutor

from hogtrack.batch.clips import Failure
from hogtrack.batch.job import Job, Outcome
from hogtrack.errors import HogtrackError

Work = Callable[[Job], Outcome]

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")


def run_locally(work: Work, jobs: Sequence[Job], processes: int) -> Iterator[Outcome]:
    """Give each job's outcome as it ends."""
    # A pool for each worker: a death in a shared pool fails every job in it, and does not say whose it was.
    waiting = deque(jobs)
    pools = [_one_worker(alone=processes == 1) for _ in range(min(processes, len(jobs)))]
    running: dict[Future[Outcome], tuple[int, Job]] = {}

    def start_next(slot: int) -> None:
        if not waiting:
            return
        job = waiting.popleft()
        try:
            future = pools[slot].submit(work, job)
        except BrokenExecutor:
            pools[slot] = _one_worker(alone=False)
            future = pools[slot].submit(work, job)
        running[future] = slot, job

    try:
        for slot in range(len(pools)):
            start_next(slot)
        while running:
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                slot, job = running.pop(future)
                start_next(slot)
                yield _death(job) if isinstance(future.exception(), BrokenExecutor) else future.result()
    finally:
        for pool in pools:
            pool.shutdown(kill_workers=bool(running))


def _one_worker(alone: bool) -> ProcessPoolExecutor:
    # A fork has the libraries loaded already, but is safe only while there is no other thread.
    context = multiprocessing.get_context("fork") if alone and _has_one_thread() else None
    return ProcessPoolExecutor(
        1, context=context, initializer=_obey_parent, initargs=(os.getpid(),), env=_ONE_THREAD
    )


def _has_one_thread() -> bool:
    """Native libraries' threads count too. Only Linux says."""
    return sys.platform == "linux" and len(glob("/proc/self/task/*")) == 1


def _obey_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def run_on_cluster(work: Work, jobs: Sequence[Job], scheduler: str) -> Iterator[Outcome]:
    """Give each job's outcome as it ends. The workers must see the jobs' files at the same paths."""
    # Dask's own client, not joblib's backend for it: that waits for ever on a job whose worker was killed,
    # and runs everything in this process if the cluster has one core.
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise HogtrackError("--scheduler needs Dask: pip install 'hogtrack[dask]'") from error
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise HogtrackError(f"{scheduler}: no Dask scheduler answers at this address") from error
    with client:
        try:
            submitted = {client.submit(work, job, pure=False): job for job in jobs}
            suspects = []
            for future in as_completed(submitted):
                try:
                    yield future.result()
                except KilledWorker:
                    suspects.append(submitted[future])
            # Dask blames every job that a dead worker held, so each gets a turn alone.
            for job in suspects:
                try:
                    yield client.submit(work, job, pure=False).result()
                except KilledWorker:
                    yield _death(job)
        except Exception as error:  # `work` raises nothing, so the fault is the cluster's
            raise HogtrackError(f"{scheduler}: the Dask cluster failed ({error!r})") from error


def _death(job: Job) -> Failure:
    path = job.clip.path
    return Failure(path, f"{path}: its worker died (killed, out of memory, or a crash in the decoder)")
