"""Every kind of file gives the pictures and times of a clean one, or a message that names the cause."""

import os
import shutil
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import pytest
from av.stream import Disposition
from videos import SAMPLE, SHARED, encode, needs_corpus, overwrite_number, repeat_sample, small_images

from hogtrack.errors import HogtrackError
from hogtrack.output.canvas import Canvas
from hogtrack.picture import Region
from hogtrack.video import VideoFile, read_pictures, write_video

STEADY = np.arange(12) / 30
UNEVEN = np.cumsum([0, 0.03, 0.03, 0.1, 0.01, 0.02, 0.25, 0.03, 0.04, 0.6, 0.03, 0.03])


def shown(path, rotate=0, start=0.0):
    """A file's RGB images, times and warnings."""
    with VideoFile(path, rotate) as video:
        size = video.width, video.height
        frames = [
            (Canvas(picture, video.bgr_matrix, Region(0, 0, *size), size).image[..., ::-1], time)
            for picture, time in video.pictures(start)
        ]
        return [image for image, _ in frames], [time for _, time in frames], video.warnings


def difference(one, other):
    return np.abs(np.asarray(one, float) - other).mean()


def assert_clean(path, times=STEADY, images=None, rotate=0, tolerance=3.5):
    found, found_times, warnings = shown(path, rotate)
    images = images or small_images()
    assert found_times == pytest.approx(times, abs=1e-3)
    assert difference(found, images) < tolerance
    for number, image in enumerate(found):
        assert np.argmin([difference(image, other) for other in images]) == number
    assert warnings == []


@pytest.mark.parametrize(
    ("name", "codec", "pix_fmt", "tags"),
    [
        ("a.mp4", "libx264", "yuv420p", {}),
        ("a.MOV", "libx265", "yuv420p", {}),
        ("a.m4v", "libx264", "yuv422p", {}),
        ("a.Mkv", "libsvtav1", "yuv420p", {}),
        ("a.webm", "libvpx-vp9", "yuv420p", {}),
        ("a.AVI", "mpeg4", "yuv420p", {"colorspace": 5}),
        ("b-frames.avi", "libx264", "yuv420p", {}),
        ("a.mts", "libx264", "yuv420p", {}),
        ("mjpeg.avi", "mjpeg", "yuvj420p", {"colorspace": 5, "color_range": 2}),
        ("full.mp4", "libx264", "yuv420p", {"color_range": 2}),
        ("ten.mov", "libx265", "yuv420p10le", {}),
        ("ten-full.mov", "libx265", "yuv420p10le", {"color_range": 2}),
    ],
)
def test_codecs_containers_and_ranges(tmp_path, name, codec, pix_fmt, tags):
    assert_clean(encode(tmp_path / name, small_images(), codec, pix_fmt, **tags))


def as_hdr(image, curve):
    """An sRGB-like image as BT.2100 places it: in BT.2020, with its white at 203 cd/m2."""
    to_wide = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    light = (image / 255) ** 2.4 @ np.transpose(to_wide)
    if curve == "hlg":
        scene = 0.265 * light ** (1 / 1.2)
        upper = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), upper)
    else:
        power = (light * 203 / 10000) ** (2610 / 16384)
        signal = ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)
    return np.rint(signal * 65535).astype(np.uint16)


@pytest.mark.parametrize(("curve", "tag"), [("hlg", 18), ("pq", 16)])
def test_hdr_is_not_washed_out(tmp_path, curve, tag):
    images = [as_hdr(image, curve) for image in small_images()]
    tags = {"colorspace": 9, "color_primaries": 9, "color_trc": tag}
    assert_clean(encode(tmp_path / "a.mov", images, "libx265", "yuv420p10le", **tags), tolerance=6)
    assert difference(np.array(images) / 257, small_images()) > 15


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_display_matrices(tmp_path, degrees, mirrored):
    # PyAV's tag means: turn anticlockwise, then mirror.
    stored = [np.rot90(image[:, ::-1] if mirrored else image, -degrees // 90) for image in small_images()]
    assert_clean(
        encode(tmp_path / "a.mov", stored, prepare=lambda s: s.set_display_rotation(degrees, hflip=mirrored))
    )


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_rotate_turns_clockwise(tmp_path, degrees):
    stored = [np.rot90(image, degrees // 90) for image in small_images()]
    assert_clean(encode(tmp_path / "a.mp4", stored), rotate=degrees)


def test_turned_planes_are_views_of_the_decoded_frame():
    with VideoFile(SAMPLE, rotate=90) as video:
        picture, _ = next(video.pictures())
    assert picture.y.shape == (540, 720)
    assert abs(picture.y.strides[0]) == abs(picture.u.strides[0]) == 1


def test_pixel_aspect_turns_with_the_picture(tmp_path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    path = encode(tmp_path / "a.mp4", small_images(), prepare=widen)
    assert next(read_pictures(path))[0].pixel_aspect == pytest.approx(4 / 3)
    with VideoFile(path, rotate=90) as video:
        assert video.pixel_aspect == pytest.approx(3 / 4)


def test_odd_size(tmp_path):
    images = [image[:179, :135] for image in small_images()]
    assert_clean(encode(tmp_path / "a.webm", images, "libvpx-vp9"), images=images)


def test_size_that_changes_midway(tmp_path):
    larger = [cv2.resize(image, None, fx=2, fy=2) for image in small_images()[6:]]
    parts = encode(tmp_path / "a.ts", small_images()[:6]), encode(tmp_path / "b.ts", larger)
    (tmp_path / "both.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    images, times, _ = shown(tmp_path / "both.ts")
    assert difference(images, small_images()) < 4
    assert times == pytest.approx(STEADY, abs=1e-3)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
@pytest.mark.parametrize("late", [0, 7.5])
def test_variable_rate_and_late_start(tmp_path, name, late):
    path = encode(tmp_path / name, small_images(), times=UNEVEN + late)
    assert_clean(path, UNEVEN)
    with VideoFile(path) as video:
        assert [video.count_frames(before=time - 0.002) for time in UNEVEN] == list(range(12))


def test_frames_that_an_edit_list_hides_are_not_counted(tmp_path):
    path = encode(tmp_path / "a.mp4", small_images(), times=STEADY - 4 / 30)
    assert_clean(path, STEADY[:8], small_images()[4:])
    with VideoFile(path) as video:
        assert video.count_frames() == 8


def test_header_without_a_frame_count(tmp_path):
    assert_clean(encode(tmp_path / "a.mp4", small_images(), muxer={"movflags": "frag_keyframe+empty_moov"}))
    assert_clean(encode(tmp_path / "a.mkv", small_images(), muxer={"live": "1"}))


@pytest.mark.parametrize("count", [0, 5, 500])
def test_header_with_a_wrong_frame_count(tmp_path, count):
    path = encode(tmp_path / "a.avi", small_images(), "mpeg4", colorspace=5)
    overwrite_number(path, b"avih", 24, count, "<I")
    overwrite_number(path, b"strh", 40, count, "<I")
    images, times, _ = shown(path)
    assert times == pytest.approx(STEADY)
    assert difference(images, small_images()) < 3.5


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "a.ts"])
def test_starting_late_gives_the_same_frames(tmp_path, name):
    path = encode(tmp_path / name, small_images() * 6)
    images, times, _ = shown(path)
    for first in (3, 29, 44, 61):
        later_images, later_times, warnings = shown(path, start=times[first])
        assert (later_times, warnings) == (times[first:], [])
        assert np.array_equal(later_images, images[first:])
        with VideoFile(path) as video:
            assert video.count_frames(before=times[first]) == first
            assert [next(video.pictures(time))[1] for time in (times[first], 0)] == [times[first], 0]


def long_sound(container):
    stream = container.add_stream("aac", 8000, layout="mono")

    def write():
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 16000), np.float32), "fltp", "mono")
        silence.sample_rate, silence.pts = 8000, 0
        container.mux([*stream.encode(silence), *stream.encode(None)])

    return write


def large_cover(container):
    stream = container.add_stream("mjpeg", 1, width=320, height=320, pix_fmt="yuvj420p")
    stream.disposition = Disposition.attached_pic
    return lambda: container.mux(stream.encode(av.VideoFrame(320, 320, "yuvj420p")))


def data_track(container):
    stream = container.add_data_stream("bin_data")

    def write():
        packet = av.Packet(b"telemetry")
        packet.stream, packet.pts, packet.dts, packet.time_base = stream, 0, 0, Fraction(1, 30)
        container.mux(packet)

    return write


@pytest.mark.parametrize(
    ("name", "first"),
    [("a.mp4", long_sound), ("a.mkv", long_sound), ("a.mp4", large_cover), ("a.ts", data_track)],
)
def test_other_streams_first(tmp_path, name, first):
    path = encode(tmp_path / name, small_images(), first=first)
    with av.open(path) as container:
        assert len(container.streams) == 2
    assert_clean(path)


@pytest.mark.parametrize("name", ["my swing é.mp4", "スイング.mp4", "-i.mp4", "pipe:0.mp4", "100%d.mp4"])
def test_any_name_is_a_local_file(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE, name)
    with VideoFile(name) as video:
        assert (video.width, video.height) == (540, 720)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_cut_file_gives_its_first_part_and_says_so(tmp_path, name):
    path = encode(
        tmp_path / name, small_images() * 5, muxer={"movflags": "+faststart"} if "mp4" in name else None
    )
    os.truncate(path, path.stat().st_size * 6 // 10)
    images, _, warnings = shown(path)
    assert 20 < len(images) < 50
    assert difference(images[:12], small_images()) < 3.5
    assert "cut short" in str(warnings) or "damaged" in str(warnings)


def test_damage_in_the_middle_is_passed_over(tmp_path):
    path = encode(tmp_path / "a.mp4", small_images() * 5)
    data = bytearray(path.read_bytes())
    data[len(data) // 3 : len(data) // 3 + 3000] = bytes(3000)
    path.write_bytes(data)
    images, times, warnings = shown(path)
    assert times[-1] == pytest.approx(59 / 30)
    assert difference(images[-12:], small_images()) < 3.5
    assert warnings == ["the file is damaged: some frames are missing or garbled"]


def refusal(path):
    with pytest.raises(HogtrackError) as caught:
        VideoFile(path)
    assert str(caught.value).startswith(f"{path}: ")
    return str(caught.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Dear coach,\n" * 50, "not a video"),
        (b"ffconcat version 1.0\nfile real.mp4\n", "not a video"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nreal.mp4\n#EXT-X-ENDLIST\n", "not a video"),
    ],
)
@pytest.mark.parametrize("name", ["a.mp4", "a.m3u8"])
def test_what_is_not_a_video_opens_nothing_else(tmp_path, name, content, cause):
    shutil.copy(SAMPLE, tmp_path / "real.mp4")
    (tmp_path / name).write_bytes(content)
    assert cause in refusal(tmp_path / name)


def test_missing_special_and_soundtrack_files(tmp_path):
    assert "No such file" in refusal(tmp_path / "gone.mp4")
    assert "No such file" in refusal(Path(f"file:{SAMPLE}"))
    os.mkfifo(tmp_path / "pipe.mp4")
    assert "not a regular file" in refusal(tmp_path / "pipe.mp4")
    with av.open(tmp_path / "sound.mp4", "w") as container:
        long_sound(container)()
    assert "no video stream" in refusal(tmp_path / "sound.mp4")


def test_limits(tmp_path):
    assert "limit of 8K" in refusal(encode(tmp_path / "wide.mp4", [np.zeros((16, 8200, 3), np.uint8)]))
    assert "limit of 6 hours" in refusal(
        encode(tmp_path / "long.mkv", small_images()[:2], times=[0, 7 * 3600])
    )


def test_capture_date(tmp_path):
    path = repeat_sample(tmp_path / "a.mp4", 1, tags={"creation_time": "2024-05-06T07:08:09Z"})
    with VideoFile(path) as dated, VideoFile(SAMPLE) as undated:
        assert (dated.captured, undated.captured) == ("2024-05-06T07:08:09+00:00", None)


def test_written_video_keeps_colours_and_times_and_suits_browsers(tmp_path):
    path = tmp_path / "a.mp4"
    images = [np.ascontiguousarray(image[..., ::-1]) for image in small_images()]
    write_video(path, zip(images, UNEVEN, strict=True), (136, 180), 30)
    assert_clean(path, UNEVEN, tolerance=4.5)
    with av.open(path) as container:
        codec = container.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.colorspace) == ("h264", "yuv420p", 1)
    assert path.read_bytes().index(b"moov") < path.read_bytes().index(b"mdat")


@needs_corpus
@pytest.mark.parametrize(
    ("name", "frames", "size"),
    [
        ("edit-list.mp4", 120, (1280, 720)),
        ("rotated-screen.mp4", 156, (480, 848)),
        ("hevc-zoom.mov", 113, (480, 854)),
    ],
)
def test_real_awkward_files(name, frames, size):
    with VideoFile(SHARED / "corpus" / "awkward" / name) as video:
        assert sum(1 for _ in video.pictures()) == video.count_frames() == frames
        assert ((video.width, video.height), video.warnings) == (size, [])


def test_tags_that_are_not_utf_8(tmp_path):
    path = repeat_sample(
        tmp_path / "a.mp4", 1, tags={"title": "CafX", "creation_time": "2026-05-17T09:30:00Z"}
    )
    path.write_bytes(path.read_bytes().replace(b"CafX", "Café".encode("latin-1")))
    with VideoFile(path) as video:
        assert video.captured == "2026-05-17T09:30:00+00:00"
