import copy
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from typer.testing import CliRunner
from videos import SAMPLE

from hogtrack import HogtrackError, Options, Tracker, analyze, load, plugins
from hogtrack.cli import app
from hogtrack.result import EVENTS, JOINTS, Event, Joint
from hogtrack.swings.finishing import finish

ENTRY_POINTS = f"""
[hogtrack.pose]
scripted = {__name__}:Scripted
absent = no_such_module:Pose
mute = builtins:object
quitter = sys:exit
[hogtrack.events]
scripted = {__name__}:Scripted
heuristic = {__name__}:Scripted
"""


class Scripted:
    """Does as the test says."""

    script = None

    def estimate(self, swing, seen):
        return Scripted.script(swing, seen)

    detect = estimate


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """An installed package of plugins, most of them broken."""
    folder = tmp_path_factory.mktemp("site")
    (info := folder / "odd-2.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: odd\nVersion: 2.0\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        plugins.installed.cache_clear()
        yield
    plugins.installed.cache_clear()


@pytest.fixture(scope="module")
def finish_with(site):
    """Finish the sample's swing again, with a script as its pose or events plugin."""
    caught = []
    Scripted.script = lambda swing, seen: caught.append((swing, seen)) or seen.events
    analyze(SAMPLE, Options(events="scripted"))

    def run(kind, script):
        swing, seen = copy.deepcopy(caught[0][0]), caught[0][1]
        Scripted.script, seen.options = script, Options(**{kind: "scripted"})
        return finish(swing, seen)

    return run


def test_the_list_shows_broken_plugins_beside_sound_ones(site):
    listed = CliRunner().invoke(app, ["plugins"])
    lines = {line.split()[0]: line for line in listed.output.splitlines()}
    assert listed.exit_code == 0
    assert "Does as the test says. [odd 2.0]" in lines["scripted"]
    assert {name for name, line in lines.items() if "BROKEN" in line} == {"absent", "mute", "quitter"}
    assert {"trees", "keypoints", "boosted"} <= lines.keys()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (Options(pose="absent"), r"'absent' \(odd 2.0\) cannot be loaded: ModuleNotFoundError"),
        (Options(pose="mute"), "has no estimate method"),
        (Options(pose="quitter"), "cannot be loaded: SystemExit"),
        (Options(pose="tress"), "no pose plugin is called 'tress'.*trees"),
        (Options(events="heuristic"), "namesake"),
    ],
)
def test_a_wrong_choice_fails_before_any_frame(site, options, message):
    with pytest.raises(HogtrackError, match=message):
        Tracker(options)


def test_a_wrong_choice_is_wrong_usage(site, tmp_path):
    run = CliRunner().invoke(app, ["track", str(SAMPLE), "--out", str(tmp_path), "--pose", "absent"])
    assert run.exit_code == 2
    assert "no_such_module" in run.output and not list(tmp_path.iterdir())


def everywhere(joints):
    return lambda swing, seen: [joints] * len(swing.frames)


@pytest.mark.parametrize(
    ("kind", "script", "message"),
    [
        ("pose", lambda swing, seen: 1 / 0, "failed: ZeroDivisionError"),
        ("pose", lambda swing, seen: None, "wrong value"),
        ("pose", lambda swing, seen: [{}], r"1 poses for \d+ frames"),
        ("pose", everywhere({"tail": None}), "unknown joint 'tail'"),
        ("pose", everywhere({"head": (1, 2)}), "wrong value"),
        ("pose", everywhere({"head": object()}), "cannot hold"),
        ("pose", everywhere({"head": Joint(np.nan, 2, 1)}), "wrong value"),
        ("events", lambda swing, seen: {"waggle": None}, "waggle"),
        ("events", lambda swing, seen: {"top": Event(9999, 1, 1)}, "outside the swing"),
        (
            "events",
            lambda swing, seen: {"top": Event(31, 1, 1), "impact": Event(30, 1, 1)},
            "impact before top",
        ),
    ],
)
def test_a_plugin_that_misbehaves_is_named(finish_with, kind, script, message):
    with pytest.raises(HogtrackError, match=f"the {kind} plugin 'scripted' .*{message}"):
        finish_with(kind, script)


def test_answers_may_be_partial_and_hold_numpy_numbers(finish_with):
    swing = finish_with("pose", everywhere({"head": Joint(np.float32(100), np.int64(200), np.float64(1))}))
    assert swing.frames[3].joints == dict.fromkeys(JOINTS) | {"head": Joint(100, 200, 1)}
    assert finish_with("events", lambda swing, seen: {}).events == dict.fromkeys(EVENTS)


def test_the_default_plugins_import_no_video_library():
    code = "import sys, hogtrack; hogtrack.Tracker(); print('av' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_the_example_plugin_installs_and_moves_the_top(tmp_path):
    pytest.importorskip("setuptools", "77", reason="building the example offline needs setuptools")
    source, site = shutil.copytree(SAMPLE.parent / "plugin", tmp_path / "source"), tmp_path / "site"
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    subprocess.run(
        [sys.executable, "-m", "pip", "install", "-q", *offline, "--target", site, source], check=True
    )
    track = ["track", SAMPLE, "--out", tmp_path / "out", "--data-only", "--events", "highest-hands"]
    command = [sys.executable, "-c", "from hogtrack.cli import app; app()", *track]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": str(site)})
    swing = load(tmp_path / "out" / "swing").swings[0]
    backswing = [
        frame for frame in swing.frames if frame.hands and frame.frame < swing.events["impact"].frame
    ]
    top = min(backswing, key=lambda frame: frame.hands.y)
    assert swing.events["top"] == Event(top.frame, top.time, top.hands.confidence)


@pytest.mark.parametrize("asks", [False, True])
def test_only_a_plugin_that_asks_is_given_pictures(site, monkeypatch, asks):
    caught = []
    monkeypatch.setattr(Scripted, "needs_pictures", asks, raising=False)
    Scripted.script = lambda swing, seen: caught.append(seen.pictures) or seen.events
    (swing,) = analyze(SAMPLE, Options(events="scripted")).swings
    shapes = [picture.y.shape for frame in swing.frames if (picture := caught[0].get(frame.frame))]
    assert shapes == [(400, 416)] * (len(swing.frames) * asks)
