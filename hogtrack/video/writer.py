"""H.264 in MP4, as browsers and phones play it."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

from hogtrack.arrays import Bytes
from hogtrack.atomic import replacing

_TICK = Fraction(1, 90000)
# "zerolatency" holds no frames back. Looking ahead would take a job past 300 MB at 1080p.
_QUALITY = {"crf": "23", "preset": "superfast", "tune": "zerolatency"}


def write_video(
    path: Path,
    images: Iterable[tuple[Bytes, float]],
    size: tuple[int, int],
    rate: float,
    steppable: bool = False,
) -> None:
    """Write BGR images, each at its time in seconds. The file appears whole or not at all.

    `size` is their width and height, both even. `rate` is only the frame rate that players display.
    A `steppable` file is larger, but a browser seeks quickly and exactly to any of its frames.
    """
    with (
        replacing(path) as partial,
        av.open(f"file:{partial.absolute()}", "w", "mp4", {"movflags": "+faststart"}) as container,
    ):
        stream = container.add_stream("libx264", Fraction(rate).limit_denominator(1001), dict(_QUALITY))
        codec = stream.codec_context
        codec.width, codec.height = size
        if steppable:
            # B-frames shuffle the stored durations of uneven frames, and Chromium then seeks past some.
            codec.gop_size, codec.max_b_frames = 15, 0
        codec.pix_fmt = "yuv420p"
        stream.time_base = codec.time_base = _TICK
        codec.thread_count = 1  # the same bytes on any machine, and bounded memory
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        reformatter = VideoReformatter()
        stamp = -1
        for image, time in images:
            frame = reformatter.reformat(
                av.VideoFrame.from_numpy_buffer(image, "bgr24"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                threads=1,
            )
            stamp = max(round(time / _TICK), stamp + 1)
            frame.pts, frame.time_base = stamp, _TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
