"""`hogtrack bench` reports every state. No time is judged here."""

import subprocess
import sys
from pathlib import Path

HOGTRACK = Path(sys.executable).with_name("hogtrack")


def bench(*arguments):
    return subprocess.run([HOGTRACK, "bench", *arguments], capture_output=True, text=True)


def test_every_state_is_measured_in_a_process_without_a_video_library():
    ran = bench("--rounds", "2", "--height", "360")
    lines = {line[:22].strip(): line[22:].split() for line in ran.stdout.splitlines()}
    assert ran.returncode == 0 and "270x360" in ran.stdout
    assert lines["finding the golfer"][0] == lines["ending a swing"][0] == "2"
    assert all(
        int(lines[state][0]) > 100 for state in ("idle, nobody in view", "tracking", "idle, golfer still")
    )
    imports = next(line for line in ran.stdout.splitlines() if line.startswith("Imports"))
    assert "numpy" in imports and "av" not in imports.replace(",", " ").split()


def test_a_bad_video_gives_one_line(tmp_path):
    ran = bench(tmp_path / "absent.mp4")
    assert ran.returncode == 1 and ran.stderr.count("\n") == 1 and "No such file" in ran.stderr
