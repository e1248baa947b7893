"""Measures the plugin with hogtrack's own commands."""

import subprocess
import sys
import sysconfig
from pathlib import Path

from hogtrack import HogtrackError
from hogtrack.labels import read_labels

from swingnet import files
from swingnet.features import video_of


def measure(corpus: Path, out: Path) -> None:
    """Track split `val` into `out`, and print the figures of each set."""
    files.read_network(files.weights_file())  # fail once, not for each clip
    chosen = [
        labels for labels in map(read_labels, sorted(corpus.glob("labels/*.json"))) if labels.split == "val"
    ]
    if not chosen:
        raise HogtrackError(f"{corpus / 'labels'}: no labels of split val")
    videos = [video_of(corpus, labels) for labels in chosen]
    # New weights leave the plugin's version as it was, so earlier results would pass for current.
    _hogtrack(
        "track", "--events", "swingnet", "--redo", "--data-only", "--jobs", "1", "--out", out, "--", *videos
    )
    for name in sorted({labels.set or "" for labels in chosen}):
        print(f"\n{name or 'all'}", flush=True)
        _hogtrack(
            "evaluate",
            out,
            "--labels",
            corpus / "labels",
            "--split",
            "val",
            *(["--set", name] if name else []),
        )


def _hogtrack(*arguments: str | Path) -> None:
    if status := subprocess.call([Path(sysconfig.get_path("scripts")) / "hogtrack", *arguments]):
        sys.exit(status)
