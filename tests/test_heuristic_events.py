"""The event plugin `heuristic`, on exact tracks."""

from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from hogtrack import Options, analyze
from hogtrack.events.heuristic import HeuristicEvents
from hogtrack.result import EVENTS, Swing
from tests.exact_swings import damaged, each_frame, exact_swing, redrawn, retimed, trimmed, true_times

VIEWS = ["face-on", "down-the-line"]
MIDDLE = EVENTS[1:-1]
SAMPLE = Path(__file__).parent.parent / "samples" / "swing.mp4"
pytestmark = pytest.mark.filterwarnings("error")


def times_of(swing: Swing) -> dict[str, float]:
    events = HeuristicEvents().detect(replace(swing, events={}))
    return {name: event.time for name, event in events.items() if event}


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("fps", [30, 120])
def test_the_middle_events_are_within_a_twentieth_of_a_second(view: str, fps: int) -> None:
    found = times_of(exact_swing(view, fps))
    assert [found[name] for name in MIDDLE] == pytest.approx([true_times(view)[n] for n in MIDDLE], abs=0.05)
    assert found["address"] == pytest.approx(0, abs=0.1)
    assert "finish" not in found  # it is held to the end


def test_a_finish_that_is_relaxed() -> None:
    swing = exact_swing()
    held = swing.frames[-1]
    sinking = [
        replace(
            held,
            frame=held.frame + n,
            time=held.time + n / 30,
            hands=replace(held.hands, y=held.hands.y + 20 * n),
        )
        for n in range(1, 12)
    ]
    assert times_of(replace(swing, frames=swing.frames + sinking))["finish"] == pytest.approx(
        held.time, abs=0.1
    )


@pytest.mark.parametrize("view", VIEWS)
def test_mirroring_stretching_and_slowing_change_nothing(view: str) -> None:
    swing = exact_swing(view)
    other = times_of(retimed(redrawn(swing, -0.6, 0.45), lambda time: 8 * time))
    assert {name: time / 8 for name, time in other.items()} == pytest.approx(times_of(swing), abs=1e-3)


def test_events_outside_the_clip_are_null() -> None:
    truth = true_times("face-on")
    late = trimmed(exact_swing(), truth["toe_up"] + 0.03, 9)
    early = trimmed(exact_swing(), -1, truth["mid_downswing"] + 0.06)
    assert list(times_of(late)) == list(MIDDLE[1:])
    assert list(times_of(early)) == list(EVENTS[:5])


def test_a_chip_never_reaches_level() -> None:
    swing = exact_swing()

    def rocked(frame):
        """The address position, swung 25 degrees back and through about the head."""
        rest, head = swing.frames[0], swing.frames[0].joints["head"]
        turn, pivot = (
            np.exp(0.44j * np.sin(np.clip(frame.time, 0, 1.2) * np.pi / 0.8)),
            complex(head.x, head.y),
        )
        hands, club = (pivot + (complex(p.x, p.y) - pivot) * turn for p in (rest.hands, rest.club))
        return replace(
            frame,
            hands=replace(rest.hands, x=hands.real, y=hands.imag),
            club=replace(rest.club, x=club.real, y=club.imag),
            joints=rest.joints,
        )

    assert times_of(each_frame(swing, rocked)) == pytest.approx(
        {"address": 0, "top": 0.4, "impact": 0.8}, abs=0.1
    )


def test_it_manages_without_the_club() -> None:
    found = times_of(each_frame(exact_swing(), lambda frame: replace(frame, club=None)))
    assert [found[name] for name in MIDDLE] == pytest.approx(
        [true_times("face-on")[n] for n in MIDDLE], abs=0.07
    )


def test_any_tracks_give_events_in_order() -> None:
    rng = np.random.default_rng(0)
    for trial in range(200):
        swing = damaged(exact_swing(VIEWS[trial % 2]), rng)
        frames = [event.frame for event in HeuristicEvents().detect(swing).values() if event]
        assert frames == sorted(set(frames) & {frame.frame for frame in swing.frames})


def test_it_runs_as_a_plugin() -> None:
    default, ruled = (analyze(SAMPLE, Options(events=name)).swings[0] for name in ("boosted", "heuristic"))
    assert ruled.events != default.events
    assert all(abs(ruled.events[name].frame - default.events[name].frame) <= 2 for name in MIDDLE)
