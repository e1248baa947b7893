"""GolfMate's rules for the ankles and wrists of a golfer. Poses are in golfer heights."""

import numpy as np

from hogtrack.arrays import Flags, Floats, Ints
from hogtrack.result import JOINTS

ANKLES = slice(JOINTS.index("left_ankle"), JOINTS.index("right_ankle") + 1)
WRISTS = slice(JOINTS.index("left_wrist"), JOINTS.index("right_wrist") + 1)
_NARROWEST_STANCE = 0.1  # feet nearer than this, as in a chip, tell nothing
_MOSTLY = 2 / 3
_WIDEST_GRIP = 0.2  # between the wrists
_FURTHEST_FROM_GRIP = 0.12


def _stance(poses: Floats, planted: Flags) -> tuple[Floats, float]:
    """How far right of the other the left ankle is in planted frames (else NaN), and how far usually."""
    left, right = poses[:, ANKLES, 0].T
    widths = np.where(planted, left - right, np.nan)
    known = widths[~np.isnan(widths)]
    usual = float(np.quantile(np.abs(known), 0.75)) if len(known) else 0.0
    if usual < _NARROWEST_STANCE:
        return widths, np.nan
    # Ankles that are mostly the other way round are seen from behind, or named as in a mirror.
    return widths, -usual if np.mean(known < 0) > _MOSTLY else usual


def ankle_order(poses: Floats, planted: Flags) -> Ints:
    """1 where planted ankles are clearly in their usual order, -1 where clearly not, and 0 elsewhere."""
    widths, usual = _stance(poses, planted)
    return (widths / usual > 0.5).astype(int) - (widths / usual < -0.5)


def stray_ankles(poses: Floats, planted: Flags) -> Flags:
    """(frames, 2): where planted ankles are under half their usual distance apart, those that moved."""
    widths, usual = _stance(poses, planted)
    narrow, sound = widths / usual < 0.5, widths / usual >= 0.5
    if not (narrow.any() and sound.any()):
        return np.zeros((len(poses), 2), bool)
    across = poses[:, ANKLES, 0]
    return narrow[:, None] & (np.abs(across - np.median(across[sound], axis=0)) > abs(usual) / 4)


def stray_wrists(poses: Floats, gripping: Flags, hands: Floats) -> Flags:
    """(frames, 2): where gripping wrists are too far apart, those not known to be near the hands."""
    wrists = poses[:, WRISTS, :2]
    apart = gripping & (np.linalg.norm(wrists[:, 0] - wrists[:, 1], axis=1) > _WIDEST_GRIP)
    return apart[:, None] & ~(np.linalg.norm(wrists - hands[:, None], axis=2) <= _FURTHEST_FROM_GRIP)
