"""What `hogtrack report` writes, keeps and redoes."""

import json
import os
import shutil
import sys

import av
import pytest
from msgspec.structs import replace
from reports import add_result, run, shaded_video, small_swing
from videos import encode, repeat_sample, small_images

from hogtrack.batch.clips import Clip, find_clips
from hogtrack.batch.folders import RECORD, clip_folders
from hogtrack.report.axis import axis_for
from hogtrack.report.doubts import doubts_about
from hogtrack.report.plots import plots_of
from hogtrack.report.wording import measure_title
from hogtrack.result import Curve, Measures


@pytest.fixture
def source(tmp_path):
    return shaded_video(tmp_path / "source.mp4", [frame.time for frame in small_swing().frames])


@pytest.fixture
def out(tmp_path, source):
    add_result(tmp_path / "out", "one", source=source)
    return tmp_path / "out"


def stamps(out):
    files = (file for file in (out / "report").rglob("[!.]*") if file.is_file())
    return {str(f.relative_to(out / "report")): (f.stat().st_ino, f.stat().st_mtime_ns) for f in files}


def rewritten_by_a_run(out, *options, **keywords):
    before = stamps(out)
    assert run("report", out, *options, **keywords).exit_code == 0
    return {name for name, stamp in stamps(out).items() if before.get(name) != stamp}


def page(out, clip="one"):
    return (out / "report/swings" / clip / "swing-1.html").read_text(encoding="utf-8")


def test_a_tracked_video_gives_a_clip_without_its_location_which_track_does_not_pick_up(tmp_path):
    video, out = tmp_path / "swing.mp4", tmp_path / "out"
    repeat_sample(video, 1, tags={"location": "+48.8577+002.2950/"})
    assert run("track", video, "--out", out, "--data-only").exit_code == 0
    assert run("report", out).exit_code == 0

    frames = json.loads((out / "swing/result.json").read_bytes())["swings"][0]["frames"]
    with av.open(video) as original, av.open(out / "report/swings/swing/swing-1.mp4") as clip:
        assert "location" in original.metadata
        assert not [tag for tag in clip.metadata if "location" in tag]
        assert [stream.codec_context.name for stream in clip.streams] == ["h264"]
        assert clip.streams[0].frames == len(frames) + 1
    for file in (out / "report").rglob("*.*"):
        assert os.fsencode(tmp_path) not in file.read_bytes()
    assert [clip.path for clip in find_clips([tmp_path], Clip(tmp_path))[0]] == [video]
    assert [folder.name for folder, _ in clip_folders(out)] == ["swing"]


def test_a_second_run_redoes_only_what_changed(out, source):
    add_result(out, "two", source=source)
    run("report", out)
    assert rewritten_by_a_run(out) == set()
    add_result(out, "two", source=source, club="Driver")
    assert rewritten_by_a_run(out) == {"index.html", "swings/two/swing-1.html"}
    (out / "report/swings/one/swing-1.html").unlink()
    assert rewritten_by_a_run(out) == {"swings/one/swing-1.html"}
    pages = {f"swings/{name}/swing-1.html" for name in ("one", "two")}
    assert rewritten_by_a_run(out, "--strictness", "strict") == pages


def test_the_guide_follows_the_library_but_never_compares_a_swing_with_itself(out, tmp_path):
    library = tmp_path / "library"
    add_result(out, "two", [replace(small_swing(), frames=small_swing().frames[1:])])
    run("report", out)
    assert run("library", "add", out / "one", "--name", "<my best>", library=library).exit_code == 0
    run("report", out, library=library)
    assert "&lt;my best&gt;" in page(out, "two")
    assert "my best" not in page(out, "one")
    run("report", out, "--tour", library=library)
    assert "my best" not in page(out, "two")


def test_a_clip_outlives_its_source_and_a_move(out, source, tmp_path):
    run("report", out)
    source.unlink()
    assert rewritten_by_a_run(out.rename(tmp_path / "moved")) == {"index.html"}  # which names the folder


def test_a_source_that_comes_back_replaces_the_figure(out, source):
    hidden = source.rename(source.with_name("hidden"))
    assert "drawn as a figure" in run("report", out).stderr
    assert "<video" not in page(out)
    assert rewritten_by_a_run(out) == set()
    hidden.rename(source)
    assert {"swings/one/swing-1.mp4", "swings/one/swing-1.jpg"} < rewritten_by_a_run(out)
    assert "<video" in page(out)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda source: encode(source, small_images()), "no longer the video that was tracked"),
        (lambda source: shaded_video(source, [0, 0.1]), "can no longer be read"),
        (lambda source: source.write_text("words"), "not a video"),
    ],
)
def test_another_file_in_the_place_of_the_source_is_not_shown(out, source, spoil, reason):
    spoil(source)
    done = run("report", out)
    assert (done.exit_code, reason in done.stderr) == (0, True)
    assert sorted(os.listdir(out / "report/swings/one")) == [
        *(RECORD, "swing-1-sequence.jpg", "swing-1.html", "swing-1.jpg")
    ]


def test_bad_results_do_not_stop_the_rest(out):
    add_result(out, "empty", [replace(small_swing(), frames=[])])
    short = replace(small_swing().measures, curves={"club_speed": Curve([1.0, 2.0], [0.1], "m/s")})
    add_result(out, "ragged", [replace(small_swing(), measures=short)])
    add_result(out, "torn")
    (out / "torn/result.json").write_text('{"format": 1, "vid')
    done = run("report", out)
    assert done.exit_code == 1
    assert "1 swing in 4 clips (1 updated, 3 failed)" in done.stdout
    index = (out / "report/index.html").read_text(encoding="utf-8")
    assert index.count(">Failed<") == 3
    assert "swings/one/swing-1.html" in index
    assert str(out) not in index


def test_a_swing_with_nothing_found_still_gets_a_page(out):
    bare = replace(small_swing().frames[0], hands=None, club=None, joints={})
    add_result(out, "bare", [replace(small_swing(), frames=[bare], events={}, measures=Measures())])
    assert run("report", out).exit_code == 0
    assert "Impact was not found" in page(out, "bare")
    assert "Not compared" in page(out, "bare")


def test_a_folder_of_the_users_called_report_is_left_alone(out):
    (out / "report").mkdir()
    (out / "report/index.html").write_text("mine")
    for _ in range(2):
        assert str(out / "report-2/index.html") in run("report", out).stdout
    assert os.listdir(out / "report") == ["index.html"]
    assert (out / "report/index.html").read_text() == "mine"


def test_edited_and_added_files_are_kept(out, source):
    run("report", out)
    folder = out / "report/swings/one"
    (folder / "swing-1.html").write_text("edited")
    (folder / "swing-2.html").write_text("added")
    add_result(out, "one", [small_swing()] * 2, source)
    assert "kept as swing-1-yours-1.html" in run("report", out).stderr
    assert "Next swing" in page(out)
    shutil.rmtree(out / "one")
    add_result(out, "two", [])
    run("report", out)
    kept = {file.name: file.read_text() for file in folder.glob("[!.]*")}
    assert kept == {"swing-1-yours-1.html": "edited", "swing-2-yours-1.html": "added"}


def test_the_pages_of_a_removed_clip_go(out):
    add_result(out, "two")
    run("report", out)
    shutil.rmtree(out / "two")
    run("report", out)
    assert os.listdir(out / "report/swings") == ["one"]


def test_a_ledger_cannot_reach_outside_its_folder(out):
    run("report", out)
    ledger = json.loads((out / "report" / RECORD).read_bytes())
    ledger["report_files"]["../one/result.json"] = {"key": "", "digest": ""}
    (out / "report" / RECORD).write_text(json.dumps(ledger))
    run("report", out)
    assert os.listdir(out / "one") == ["result.json"]


def test_one_clips_folder_can_be_reported_alone(out):
    assert run("report", out / "one").exit_code == 0
    assert "<video" in page(out / "one")


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_unicode_still_links_to_its_page(out):
    add_result(out, os.fsdecode(b"caf\xe9"))
    assert run("report", out).exit_code == 0
    assert b"swings/caf%E9/swing-1.html" in (out / "report/index.html").read_bytes()


@pytest.mark.parametrize("name", [".", "missing"])
def test_a_folder_without_results_is_refused(tmp_path, name):
    done = run("report", tmp_path / name)
    assert (done.exit_code, len(done.stderr.splitlines()), os.listdir(tmp_path)) == (1, 1, [])


def test_plots_agree_with_the_measures_and_break_where_nothing_was_seen():
    swing = small_swing()
    top = swing.events["top"].frame
    plots = {plot.title: plot.series[0] for plot in plots_of(swing)}
    for title, name in (("Shaft angle", "shaft_angle_top"), ("Spine angle", "spine_angle_top")):
        assert float(plots[title].readings[top]) == pytest.approx(swing.measures.values[name].value, abs=4)
    assert plots["Spine angle"].line.count("M") == 1

    frames = [replace(frame, joints={}) if frame.frame == top else frame for frame in swing.frames]
    gapped = {plot.title: plot.series[0] for plot in plots_of(replace(swing, frames=frames))}["Spine angle"]
    assert (gapped.line.count("M"), gapped.readings[top]) == (2, "")


@pytest.mark.parametrize("values", [[0, 0], [2.9, 3.4], [-430, 270], [-0.051, -0.017], [1e4, 1e4 + 1]])
def test_an_axis_holds_its_values_and_a_few_ticks(values):
    axis = axis_for(values)
    assert all(0 <= axis.across(value) <= 100 for value in [*values, *axis.ticks])
    assert 2 <= len(axis.ticks) <= 6


def test_the_shafts_plot_keeps_count_of_turns_across_a_gap():
    swing = small_swing()
    hidden = range(swing.events["top"].frame + 1, swing.events["impact"].frame)
    frames = [replace(frame, club=None) if frame.frame in hidden else frame for frame in swing.frames]
    whole, gapped = (plots_of(one)[1].series[0].readings for one in (swing, replace(swing, frames=frames)))
    assert gapped == ["" if number in hidden else reading for number, reading in enumerate(whole)]


def test_a_confident_track_that_stays_at_the_top_is_doubted():
    swing, top = small_swing(), small_swing().events["top"].frame
    frames = [replace(frame, hands=swing.frames[min(frame.frame, top)].hands) for frame in swing.frames]
    assert doubts_about(swing) == []
    assert "hands are far" in doubts_about(replace(swing, frames=frames))[0]


def test_titles():
    assert measure_title("shaft_angle_mid_follow_through") == "Shaft angle at mid-follow-through"
    assert measure_title("backswing_time") == "Backswing time"
