"""A user's footage as training data."""

import json
import shutil

import numpy as np
from videos import SAMPLE, SAMPLE_LABELS

from hogtrack.labels import read_labels
from training.corpus import CLUB, HANDS, read_corpus
from training.finders import finder_places, sample_points
from training.takes import Plan, Take


def test_a_fix_file_beside_a_video_serves_as_labels(tmp_path):
    labels = read_labels(SAMPLE_LABELS)
    points = {
        frame: {"hands": labels.points[frame].hands, "club": labels.points[frame].club}
        for frame in (20, 30, 40)
    }
    (tmp_path / "clips").mkdir()
    shutil.copy(SAMPLE, tmp_path / "clips")
    (tmp_path / "clips" / "swing.fix.json").write_text(json.dumps({"points": points}))

    (clip,) = read_corpus(tmp_path)
    assert np.flatnonzero(clip.checked).tolist() == [20, 30, 40]
    assert abs(clip.height / labels.golfer_height - 1) < 0.2
    rng = np.random.default_rng(0)
    take = Take(clip, clip.decode(), Plan({}, varied=False), [], rng)
    for samples in sample_points(finder_places(rng), [], take):
        assert samples.positive.any() and not samples.positive.all()


def test_labels_follow_the_picture_through_a_take(tmp_path):
    for folder, file in (("clips", SAMPLE), ("labels", SAMPLE_LABELS)):
        (tmp_path / folder).mkdir()
        shutil.copy(file, tmp_path / folder)
    (clip,) = read_corpus(tmp_path, read_labels(SAMPLE_LABELS).split)
    pictures, times, shrunk = clip.decode()
    for picture, points in zip(pictures, np.nan_to_num(clip.points * shrunk).astype(int), strict=True):
        picture.y[:] = 60
        for x, y in points[[CLUB, HANDS]]:
            picture.y[max(y - 3, 0) : y + 4, max(x - 3, 0) : x + 4] = 200
    for seed in range(12):
        take = Take(clip, (pictures, times, shrunk), Plan({}), [], np.random.default_rng(seed))
        luma = take.picture(5).y.astype(int)
        x, y = take.points[5, HANDS].astype(int)
        assert abs(luma[y, x] - np.median(luma)) > 20
