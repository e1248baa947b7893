"""Corpora as users make them, out of the rendered sample."""

import json
import shutil

from videos import SAMPLE, SAMPLE_LABELS

EXACT = json.loads(SAMPLE_LABELS.read_text())
FRAMES = range(15, 60, 3)


def by_eye(frames=FRAMES, parts=("hands", "club"), **fields):
    return {"points": {n: {part: EXACT["points"][str(n)][part] for part in parts} for n in frames}} | fields


def add_swing(corpus, name, labels, video=SAMPLE):
    """Put a video in the corpus, with its labels beside it as a fix file."""
    (corpus / "clips").mkdir(parents=True, exist_ok=True)
    shutil.copy(video, corpus / "clips" / f"{name}.mp4")
    (corpus / "clips" / f"{name}.fix.json").write_text(json.dumps(labels))
    return corpus
