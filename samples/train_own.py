"""Train on a few swings of your own, and track another with the result: `python -m samples.train_own`.

Rendered swings stand in for yours, with no more labels than you would make by eye.
"""

import json
import subprocess
import sys
from pathlib import Path

import hogtrack
from samples.render import Options, write_corpus

UNSEEN = Path(__file__).with_name("swing.mp4")


def label_by_eye(file: Path) -> None:
    """Keep the view, the hand, the events, and the hands and club on every third frame of the swing."""
    exact = json.loads(file.read_text())
    labels = {name: exact[name] for name in ("view", "handedness", "events")}
    labels["points"] = {
        frame: {name: exact["points"][str(frame)][name] for name in ("hands", "club")}
        for frame in range(exact["events"]["address"], exact["events"]["mid_follow_through"] + 9, 3)
    }
    file.write_text(json.dumps(labels))


def main(folder: Path) -> hogtrack.Result:
    corpus, models = folder / "corpus", folder / "models"
    write_corpus(corpus, 4, Options(size=(240, 320), seed=1))  # seed 0 is the unseen swing
    for file in (corpus / "labels").glob("*.json"):
        label_by_eye(file)
    subprocess.run([sys.executable, "-m", "training", corpus, "--out", models, "--quick"], check=True)
    return hogtrack.analyze(UNSEEN, hogtrack.Options(models=models))


if __name__ == "__main__":
    result = main(Path(sys.argv[1] if len(sys.argv) > 1 else "hogtrack-out/train-own"))
    for swing in result.swings:
        print(f"{UNSEEN.name}: {swing.view}, with", {name: e and e.frame for name, e in swing.events.items()})
    if result.reason:
        sys.exit(f"{UNSEEN.name}: {result.reason}")
