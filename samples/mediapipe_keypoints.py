"""Write MediaPipe's pose landmarks of videos as CSV files that `hogtrack track --keypoints` reads.

    python mediapipe_keypoints.py FOLDER VIDEO...

Run it in an environment of its own, with mediapipe==0.10.21: hogtrack does not depend on MediaPipe.
"""

import csv
import itertools
import sys
from pathlib import Path

import cv2
from mediapipe.python.solutions.pose import Pose, PoseLandmark

FIELDS = ("x", "y", "z", "visibility")


def export(video: Path, table: Path) -> None:
    capture = cv2.VideoCapture(str(video))
    # MediaPipe's own smoothing lags behind a downswing.
    with Pose(smooth_landmarks=False) as pose, table.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["frame", *(f"{mark.name}_{field}" for mark in PoseLandmark for field in FIELDS)])
        for frame in itertools.count():
            read, picture = capture.read()
            if not read:
                return
            found = pose.process(cv2.cvtColor(picture, cv2.COLOR_BGR2RGB)).pose_landmarks
            marks = found.landmark if found else []
            writer.writerow([frame, *(round(getattr(mark, field), 5) for mark in marks for field in FIELDS)])


if __name__ == "__main__":
    folder, *videos = map(Path, sys.argv[1:])
    folder.mkdir(parents=True, exist_ok=True)
    for video in videos:
        export(video, folder / f"{video.stem}.csv")
