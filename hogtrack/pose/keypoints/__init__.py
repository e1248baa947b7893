"""Keypoints made by other pose estimators: COCO JSON, and MediaPipe landmarks as CSV."""

from hogtrack.pose.keypoints.files import keypoint_file, read_keypoints
from hogtrack.pose.keypoints.people import Keypoints

__all__ = ["Keypoints", "keypoint_file", "read_keypoints"]
