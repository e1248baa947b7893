"""Video files in and out. Only this package imports PyAV, whose wheel bundles the GPL's x264."""

from hogtrack.video.reader import VideoFile, read_pictures
from hogtrack.video.writer import write_video

__all__ = ["VideoFile", "read_pictures", "write_video"]
