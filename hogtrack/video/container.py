"""Opening a local video file, and refusing at once what cannot or should not be read."""

import stat
from datetime import datetime
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from hogtrack.errors import HogtrackError

MAX_SIDE = 8192
MAX_PIXELS = 8192 * 4608
MAX_HOURS = 6

_SAFE_OPTIONS = {
    # These formats hold their own frames. Playlists and the like, which open other files and URLs, do not.
    "format_whitelist": "mov,matroska,avi,mpegts",
    "protocol_whitelist": "file",
    # Decoders then refuse a huge frame before they allocate it, whatever the header claims.
    "max_pixels": str(MAX_SIDE * MAX_SIDE),
}
# PyAV 18 refuses a file whose tags are not UTF-8 without this option, which later ones lack.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}


def open_container(path: Path) -> InputContainer:
    """Open `path` as a local file, whatever its name looks like."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise HogtrackError(f"{path}: not a regular file")
        if status.st_size == 0:
            raise HogtrackError(f"{path}: the file is empty")
        return av.open(f"file:{path.absolute()}", "r", options=_SAFE_OPTIONS, **_ANY_TAGS)
    except (FileNotFoundError, NotADirectoryError, PermissionError) as error:
        raise HogtrackError(f"{path}: {error.strerror}") from error
    except (av.FFmpegError, OSError) as error:
        raise HogtrackError(
            f"{path}: not a video (MP4, MOV, AVI, MKV, WebM or MPEG-TS), or one that lost its header"
        ) from error


def video_stream(container: InputContainer, path: Path) -> VideoStream:
    """The largest moving picture in the file: not its cover art, thumbnail or depth map."""
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams:
        raise HogtrackError(f"{path}: the file has no video stream")
    readable = [stream for stream in streams if stream.codec_context is not None]
    if not readable:
        raise HogtrackError(f"{path}: no decoder for this video's codec")
    stream = max(readable, key=lambda s: s.codec_context.width * s.codec_context.height)
    check_size(stream.codec_context.width, stream.codec_context.height, path)
    check_length(stated_duration(container) or 0, path)
    stream.codec_context.thread_count = 1  # batches use the cores, one file each
    return stream


def check_size(width: int, height: int, path: Path) -> None:
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise HogtrackError(f"{path}: {width}x{height} is above the limit of 8K ({MAX_SIDE}x4608)")


def check_length(seconds: float, path: Path) -> None:
    if seconds > MAX_HOURS * 3600:
        raise HogtrackError(f"{path}: {seconds / 3600:.1f} hours is above the limit of {MAX_HOURS} hours")


def stated_duration(container: InputContainer) -> float | None:
    return container.duration / av.time_base if container.duration else None


def capture_date(container: InputContainer) -> str | None:
    """When the clip was filmed, in ISO 8601. No other tag is ever read."""
    tags = {name.lower(): text for name, text in container.metadata.items()}
    # Apple's tag has the local time, and survives trimming and export.
    text = tags.get("com.apple.quicktime.creationdate") or tags.get("creation_time", "")
    try:
        date = datetime.fromisoformat(text)
    except ValueError:
        return None
    # Cameras whose clock was never set write 1904 or 1970.
    return date.isoformat(timespec="seconds") if date.year > 1970 else None
