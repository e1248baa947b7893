"""The rendered sample, and its re-encoding into the kinds of file that phones and editors make."""

import struct
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "samples" / "swing.mp4"
SAMPLE_LABELS = SAMPLE.with_suffix(".json")
SHARED = ROOT.parent / "shared"

needs_corpus = pytest.mark.skipif(not (SHARED / "corpus").is_dir(), reason="no corpus in ../shared")

_TICK = Fraction(1, 30000)
_QUICK = {
    "libx264": {"preset": "ultrafast", "crf": "14", "bf": "2", "g": "15"},
    "libx265": {"preset": "ultrafast", "crf": "14", "x265-params": "log-level=none"},
    "libsvtav1": {"preset": "12", "crf": "14"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "14", "b": "0"},
}


@cache
def sample_images():
    """The sample's frames in RGB."""
    with av.open(SAMPLE) as container:
        return [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]


@cache
def small_images():
    """Twelve quite different frames of the sample, at 136x180."""
    return [cv2.resize(image, (136, 180), interpolation=cv2.INTER_AREA) for image in sample_images()[22:58:3]]


def encode(
    path,
    images,
    codec="libx264",
    pix_fmt="yuv420p",
    *,
    times=None,
    prepare=None,
    first=None,
    muxer=None,
    **tags,
):
    """Write RGB images of 8 or 16 bits, at 30 fps unless `times` are given.

    `first(container)` may add streams before the video, and `prepare(stream)` may change the video's.
    `tags` are colour tags.
    """
    tags = {"colorspace": 1, "color_range": 1} | tags
    with av.open(f"file:{path}", "w", options=muxer) as container:
        finish = first(container) if first else None
        stream = container.add_stream(codec, 30, dict(_QUICK.get(codec, {})))
        context = stream.codec_context
        context.height, context.width = images[0].shape[:2]
        context.pix_fmt = pix_fmt
        context.bit_rate = 0 if codec in _QUICK else 4_000_000
        if times is not None:
            context.time_base = _TICK
        for name, value in tags.items():
            setattr(context, name, value)
        if prepare:
            prepare(stream)
        if finish:
            finish()
        for number, image in enumerate(images):
            layout = "rgb24" if image.dtype == np.uint8 else "rgb48le"
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(image), layout).reformat(
                format=pix_fmt, dst_colorspace=tags["colorspace"], dst_color_range=tags["color_range"]
            )
            if times is not None:
                frame.pts, frame.time_base = round(times[number] / _TICK), _TICK
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def repeat_sample(path, times, source=SAMPLE, tags=None):
    """Write a video's packets several times over, without encoding them again."""
    with av.open(f"file:{path}", "w") as container:
        container.metadata.update(tags or {})
        stream = None
        for lap in range(times):
            with av.open(source) as original:
                video = original.streams.video[0]
                stream = stream or container.add_stream_from_template(video)
                for packet in original.demux(video):
                    if packet.size:
                        packet.pts += lap * video.duration
                        packet.dts += lap * video.duration
                        packet.stream = stream
                        container.mux(packet)
    return path


def overwrite_number(path, marker, offset, value, layout=">I"):
    """Change the number that lies `offset` bytes after the first `marker` in a file."""
    data = bytearray(path.read_bytes())
    struct.pack_into(layout, data, data.index(marker) + offset, value)
    path.write_bytes(data)
