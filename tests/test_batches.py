"""`hogtrack track` as a coach uses it: folders, bad files, interruptions and second runs."""

import csv
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from typer.testing import CliRunner
from videos import SAMPLE, encode, small_images

from hogtrack import load
from hogtrack.batch.clips import Clip, Failure, find_clips
from hogtrack.batch.folders import OutputFolders
from hogtrack.batch.job import Job, Request
from hogtrack.batch.workers import run_locally, run_on_cluster
from hogtrack.cli import app

COMMAND = [sys.executable, "-c", "from hogtrack.cli import app; app()", "track"]


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def track(*arguments):
    return CliRunner().invoke(app, ["track", *arguments], catch_exceptions=False)


def add(name, content=None):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(SAMPLE.read_bytes() if content is None else content)
    return path


def contents(out):
    return {
        str(file.relative_to(out)): file.read_bytes()
        for file in Path(out).rglob("*")
        if file.is_file() and file.name != ".hogtrack-summaries"
    }


def written_times(folder):
    return {file.name: file.stat().st_mtime_ns for file in Path(folder).glob("[!.]*")}


def summary(path="hogtrack-out/summary.csv"):
    return list(csv.DictReader(Path(path).read_text("utf-8-sig").splitlines()))


def test_second_runs_redo_only_what_is_missing_or_changed():
    video, folder = add("a.mp4"), Path("hogtrack-out/a")
    assert "a.mp4: 1 swing -> hogtrack-out/a\n" in track("a.mp4", "--data-only").stdout
    data = written_times(folder)
    assert data.keys() == {"result.json", "tracks.csv"}

    assert "up to date" in track("a.mp4").stdout
    assert written_times(folder).items() > data.items()
    assert written_times(folder).keys() - data.keys() == {"paths.jpg", "sequence.jpg"}

    changes = [
        lambda: os.utime(video, (1, 1)),
        lambda: add("a.fix.json", b'{"points": {"30": {"club": "hidden"}}}'),
        lambda: add(folder / "result.json", b"{"),
    ]
    for change in changes:
        change()
        assert "up to date" not in track("a.mp4", "--data-only").stdout
        assert written_times(folder).keys() == data.keys()  # pictures of the old result are gone
    assert "up to date" not in track("a.mp4", "--data-only", "--view", "other").stdout
    assert load(folder).swings[0].view == "other"


def test_other_models_redo_a_clip(monkeypatch):
    encode("a.mp4", small_images()[:2])
    track("a.mp4")
    assert "up to date" in track("a.mp4").stdout
    assert "up to date" not in track("a.mp4", "--redo").stdout
    monkeypatch.setattr("hogtrack.model_files.fingerprint", lambda folder: "retrained")
    assert "up to date" not in track("a.mp4").stdout


def test_no_swing_is_not_a_failure():
    encode("-a.mp4", [image * 0 for image in small_images()])
    run = track("--video", "--", "-a.mp4")
    assert (run.exit_code, load("hogtrack-out/-a").swings) == (0, [])
    assert load("hogtrack-out/-a").reason in run.stdout


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp4", b"", "the file is empty"),
        ("a.mp4", b"text" * 99, "not a video"),
        ("b.mp4", b"", "No such file"),
    ],
)
def test_bad_input_gets_one_line(name, content, cause):
    add(name, content)
    run = track("a.mp4")
    assert (run.exit_code, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert run.stderr.startswith(f"hogtrack: a.mp4: {cause}")
    assert os.listdir("hogtrack-out") == []


@pytest.mark.parametrize(
    "arguments",
    [
        "--rotate 45",
        "--golfer 3",
        "--jobs 0",
        "--start 5 --end 2",
        "--video --data-only",
        "--view side",
        "--height 18",
        "--clips none.csv",
        "b.mp4 --fix f.json",
    ],
)
def test_wrong_usage(arguments):
    assert track("a.mp4", *arguments.split()).exit_code == 2
    assert os.listdir() == []


def test_names_cannot_steer_the_terminal():
    assert track("\x1b[2J[red]\n.mp4").stderr.startswith("hogtrack: \\x1b[2J[red]\\n.mp4: No such file")


def test_folder_scan():
    wanted = ["roll/a.MP4", "roll/ann/2024/b.mov", "roll/bob/c.WebM"]
    for name in [*wanted, "roll/._a.MP4", "roll/a.txt", "roll/.Trashes/d.mp4"]:
        add(name, b"")
    add(OutputFolders(Path("roll/out")).claim(Path("roll/a.MP4")) / "overlay.mp4", b"")
    Path("roll/loop").symlink_to(Path("roll").absolute())
    Path("empty").mkdir()
    clips, failures = find_clips([Path("roll"), Path("roll/a.MP4"), Path("empty")], Clip(Path()))
    assert [(str(clip.path), clip.golfer) for clip in clips] == list(
        zip(wanted, [None, "ann", "bob"], strict=True)
    )
    assert [failure.message for failure in failures] == ["empty: no videos in this folder"]


def test_one_name_never_means_one_folder():
    videos = [
        Path(name) for name in ("x/a.mp4", "y/a.mp4", "x/a.mov", "mine.mp4", "summary.csv.mp4", "...mp4")
    ]
    add("out/mine/result.json", b"mine")
    first = [OutputFolders(Path("out")).claim(video) for video in videos]
    assert first[0] == Path("out/a")
    assert len({*first, Path("out/mine"), Path("out/summary.csv")}) == len(videos) + 2
    assert {folder.resolve().parent for folder in first} == {Path("out").resolve()}
    shutil.rmtree("out/a")
    assert [OutputFolders(Path("out")).claim(video) for video in videos[::-1]] == first[::-1]


def test_an_edited_summary_is_kept():
    add("a.mp4")
    track("a.mp4", "--data-only")
    track("a.mp4", "--data-only")
    assert not Path("hogtrack-out/summary-2.csv").exists()
    notes = add("hogtrack-out/summary.csv", b"my notes")
    assert "summary-2.csv" in track("a.mp4", "--data-only").stdout
    assert (notes.read_bytes(), len(summary("hogtrack-out/summary-2.csv"))) == (b"my notes", 1)


def test_mixed_roll_with_a_clip_list():
    for name in ("roll/ann/a.mp4", "roll/bob/a.mp4"):
        add(name)
    add("roll/bad.mov", b"text" * 99)
    add("list.csv", b"Clip;Golfer;Club\r\nbob;Robert;driver\r\n")
    run = track("roll", "--clips", "list.csv", "--data-only")
    assert run.exit_code == 1
    assert "2 swings in 2 clips (0 with no swing), 1 failed" in run.stdout
    assert run.stderr.splitlines()[-1].startswith("roll/bad.mov  not a video")
    assert "\x1b" not in run.output
    assert [(row["golfer"], row["club"]) for row in summary()] == [("ann", ""), ("Robert", "driver")]


def test_carries_on_after_a_write_fails():
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    add("a.mp4")
    run = subprocess.run([*COMMAND, "a.mp4"], preexec_fn=small_disk, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (1, "hogtrack: hogtrack-out/a/result.json: File too large\n")
    assert contents("hogtrack-out") == {}
    assert track("a.mp4", "--data-only").exit_code == 0


def stop_after(results, out, stop, jobs=2):
    """Run a batch until it has so many results, then signal it and its workers."""
    command = [*COMMAND, "roll", "--out", out, "--jobs", str(jobs)]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        while len(list(Path(out).glob("*/result.json"))) < results and run.poll() is None:
            time.sleep(0.005)
        os.killpg(run.pid, stop)
        errors = run.communicate()[1]
    return run.returncode, errors


@pytest.mark.parametrize(
    ("clips", "bad", "first_stop"),
    [(6, 1, signal.SIGINT), pytest.param(200, 10, signal.SIGKILL, marks=pytest.mark.slow)],
)
def test_stopped_twice_ends_as_an_unbroken_run(clips, bad, first_stop):
    for number in range(clips):
        broken = SAMPLE.read_bytes()[: number % 100] if number % (clips // bad) == 3 else None
        add(f"roll/golfer{number % 3}/IMG_{number // 3:04}.mp4", broken)
    status, errors = stop_after(clips // 4, "broken", first_stop, jobs=1)
    assert status == (130 if first_stop == signal.SIGINT else -first_stop)
    assert "Traceback" not in errors
    assert stop_after(clips // 2, "broken", signal.SIGKILL)[0] == -signal.SIGKILL
    assert "up to date" in track("roll", "--out", "broken").stdout
    assert f", {bad} failed" in track("roll", "--out", "unbroken").stdout
    assert contents("broken") == contents("unbroken")
    assert len(summary("broken/summary.csv")) == clips - bad


@pytest.fixture(scope="module")
def scheduler():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"allowed_failures": 0, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster.scheduler_address


def outcomes_with_a_crash(run):
    def work(job):
        if job.clip.path.name == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        return Failure(job.clip.path, "ran")

    jobs = [Job(Clip(Path(name)), Path(), Request(models="")) for name in ("a", "crash", "b")]
    return sorted((outcome.path.name, "worker died" in outcome.message) for outcome in run(work, jobs))


@pytest.mark.parametrize("processes", [1, 2])
def test_a_dead_worker_costs_only_its_clip(processes):
    outcomes = outcomes_with_a_crash(lambda work, jobs: run_locally(work, jobs, processes))
    assert outcomes == [("a", False), ("b", False), ("crash", True)]


_CRASH_ON_B = """
import os
from hogtrack.cli import app
from hogtrack.cli.startup import quick_imports
with quick_imports():
    from hogtrack.batch import job
analyze = job.analyze
job.analyze = lambda path, *more, **named: os._exit(9) if path.stem == "b" else analyze(path, *more, **named)
app()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, workers start afresh")
def test_a_lone_worker_inherits_the_loaded_modules_and_still_dies_alone():
    for name in "abc":
        encode(f"{name}.mp4", small_images()[:2])
    command = [sys.executable, "-c", _CRASH_ON_B, "track", ".", "--jobs", "1"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert "b.mp4: its worker died" in run.stderr
    assert (run.returncode, sorted(os.listdir("hogtrack-out"))) == (
        1,
        [".hogtrack-summaries", "a", "c", "summary.csv"],
    )


def test_a_terminal_gets_a_bar():
    add("a.mp4")
    ours, theirs = os.openpty()
    command, environment = [*COMMAND, "a.mp4", "--data-only"], os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs, env=environment) as run:
        os.close(theirs)
        shown = b""
        with suppress(OSError):  # how Linux ends a terminal
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    assert (run.returncode, b"1 of 1" in shown) == (0, True)


def test_a_dead_cluster_worker_costs_only_its_clip(scheduler):
    outcomes = outcomes_with_a_crash(lambda work, jobs: run_on_cluster(work, jobs, scheduler))
    assert outcomes == [("a", False), ("b", False), ("crash", True)]


def test_cluster_gives_the_same_results(scheduler):
    add("roll/a.mp4")
    add("roll/bad.mp4", b"")
    assert track("roll", "--out", "cluster", "--scheduler", scheduler).exit_code == 1
    track("roll/a.mp4", "--out", "local")
    assert contents("cluster") == contents("local")
