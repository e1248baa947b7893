"""A right-hander's full swing: key poses, the skeleton at any time, and the times of the events."""

from dataclasses import dataclass

import numpy as np

from .geometry import Array, X, Y, Z, across, body_axes, middle_joint, spline, unit

# Seconds, metres and degrees, for a golfer 1.80 m tall. Turns are positive away from the target. `lean`
# is the spine's slope along x and z. The shaft has swung by `arc` in the plane that it lies in at
# address, and `lift` out of it. `heel` raises the right heel; `look` turns the head to the target.
# fmt: off
KEY_POSES = np.array([
    # time  pelvis x, y, z     hips chest  lean x, z    hands x, y, z       arc lift heel look
    [0.00,  0.01, 0.88, -0.10,   0,    0, -0.06, 0.68,  0.04, 0.73,  0.27,    0,   0,  0, 0.00],  # address
    [0.20,  0.00, 0.88, -0.10,   6,   16, -0.07, 0.68, -0.14, 0.74,  0.26,   26,   0,  0, 0.00],
    [0.38, -0.01, 0.88, -0.09,  18,   46, -0.08, 0.67, -0.43, 0.86,  0.21,   90,   3,  0, -.04],  # toe-up
    [0.53, -0.02, 0.87, -0.09,  30,   70, -0.09, 0.66, -0.56, 1.20,  0.09,  162,   8,  0, -.10],
    [0.68, -0.02, 0.87, -0.09,  40,   86, -0.10, 0.65, -0.41, 1.50, -0.03,  222,   5,  0, -.15],
    [0.85,  0.01, 0.86, -0.09,  42,   95, -0.14, 0.65, -0.25, 1.61, -0.08,  254,   0,  0, -.17],  # top
    [0.94,  0.05, 0.86, -0.09,  22,   80, -0.19, 0.67, -0.38, 1.48, -0.03,  242,  -2,  0, -.13],
    [1.01,  0.08, 0.86, -0.09,  -3,   53, -0.23, 0.69, -0.46, 1.15,  0.09,  194,   0,  3, -.06],
    [1.08,  0.11, 0.87, -0.08, -27,   14, -0.28, 0.66, -0.21, 0.82,  0.25,   98,   0, 10, 0.00],
    [1.13,  0.13, 0.89, -0.07, -42,  -18, -0.32, 0.60,  0.15, 0.75,  0.31,    9,  -3, 19, 0.03],  # impact
    [1.20,  0.15, 0.90, -0.05, -56,  -54, -0.35, 0.54,  0.50, 0.99,  0.27,  -90,   0, 31, 0.14],
    [1.28,  0.16, 0.91, -0.03, -67,  -80, -0.31, 0.46,  0.52, 1.35,  0.06, -168,   5, 45, 0.36],
    [1.41,  0.18, 0.92, -0.02, -78, -101, -0.22, 0.35,  0.29, 1.65, -0.12, -250,   8, 60, 0.66],
    [1.60,  0.19, 0.92, -0.01, -86, -117, -0.11, 0.23,  0.08, 1.69, -0.18, -333,  18, 72, 0.92],
    [1.85,  0.20, 0.92, -0.01, -90, -124, -0.05, 0.16,  0.00, 1.65, -0.19, -372,  27, 77, 1.00],  # finish
])
# fmt: on
TOP, IMPACT = 5, 9
HANDS, ARC, LIFT = slice(8, 11), 11, 12
SIDES = {"left": 1, "right": -1}
SPINE, UPPER_ARM, FOREARM, THIGH, SHIN = 0.50, 0.29, 0.255, 0.42, 0.41
BALL_RADIUS = 0.0214


@dataclass(frozen=True)
class Pose:
    points: dict[str, Array]  # the labelled joints, and pelvis, chest, hands, club and ball
    axes: dict[str, Array]  # rows left, up and front of pelvis, chest, head, club and each foot


class Swing:
    """One golfer's swing. Time 0 is the start of the takeaway."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.club_length = rng.uniform(0.88, 1.03)  # from the hands to the centre of the head
        self.half_stance = rng.uniform(0.19, 0.24)
        keys = KEY_POSES.copy()
        steps = np.diff(keys[:, 0], prepend=0)
        steps[: TOP + 1] *= rng.uniform(0.9, 1.1)
        steps[TOP + 1 :] *= rng.uniform(0.93, 1.08)
        keys[:, 0] = steps.cumsum()
        for peak, width in (TOP, 2.0), (len(keys) - 1, 2.5):
            change = np.zeros(keys.shape[1])
            change[4:6], change[HANDS] = rng.uniform(-6, 6), rng.uniform(-0.035, 0.035, 3)
            change[ARC], change[LIFT] = rng.uniform(-18, 12), rng.uniform(-7, 7)
            keys += np.exp(-(((np.arange(len(keys)) - peak) / width) ** 2))[:, None] * change
        drop = (keys[0, HANDS][1] - 0.028) / self.club_length
        self._to_ball = np.array([0, -drop, np.sqrt(1 - drop**2)])
        self._plane_normal = np.array([0, self._to_ball[2], drop])
        sole = keys[0, HANDS] + self.club_length * self._shaft(*keys[0, [ARC, LIFT]])
        keys[IMPACT, HANDS] = sole - self.club_length * self._shaft(*keys[IMPACT, [ARC, LIFT]])
        self._tee = np.array([sole[0] + 0.055, BALL_RADIUS + 0.005, sole[2]])
        self._keys = keys
        self.impact, self.duration = float(keys[IMPACT, 0]), float(keys[-1, 0])

    def _shaft(self, arc: float, lift: float) -> Array:
        arc, lift = np.radians([arc, lift])
        in_plane = np.cos(arc) * self._to_ball - np.sin(arc) * X
        return np.cos(lift) * in_plane + np.sin(lift) * self._plane_normal

    def _key(self, time: float | Array) -> Array:
        return spline(self._keys[:, 0], self._keys, time, rest_at_ends=True)

    def pose(self, time: float) -> Pose:
        key = self._key(time)
        pelvis, hands = key[1:4], key[HANDS]
        hip_turn, chest_turn, lean_x, lean_z = key[4:8]
        arc, lift, heel, look = key[ARC:]
        spine, shaft = unit(np.array([lean_x, 1, lean_z])), self._shaft(arc, lift)
        chest = pelvis + SPINE * spine
        # The toe rolls from square at the ball into the swing plane while the club is away from it.
        roll = np.pi / 2 * np.tanh((arc - 4) / 60)
        toe = across(np.cos(roll) * self._plane_normal + np.sin(roll) * self._shaft(arc + 90, 0), shaft)
        axes = {
            "pelvis": body_axes(spine + 0.9 * Y, hip_turn),
            "chest": body_axes(spine, chest_turn),
            "head": body_axes(np.array([0.3 * lean_x, 1, 1.0 - 0.85 * max(look, 0)]), -88 * look),
            "club": np.array([np.cross(-shaft, toe), -shaft, toe]),
        }
        points = {"pelvis": pelvis, "chest": chest, "hands": hands, "club": hands + self.club_length * shaft}
        points["head"] = chest + 0.08 * spine + np.array([0, 0.11, 0.03]) @ axes["head"]
        points["ball"] = self._tee + max(time - self.impact, 0) * np.array([52, 13, 0])
        for side, sign in SIDES.items():
            foot, ankle = self._foot(sign, heel)
            hip = pelvis + sign * 0.09 * axes["pelvis"][0]
            knee = middle_joint(hip, ankle, THIGH, SHIN, axes["pelvis"][2] + 0.6 * foot[2])
            grip = hands - sign * 0.04 * shaft
            shoulder = chest - 0.01 * spine + sign * 0.17 * axes["chest"][0]
            # The shoulder blade follows the hands, and further when the arm alone would not reach.
            shortfall = np.linalg.norm(grip - shoulder) - (UPPER_ARM + FOREARM + 0.06)
            shoulder = shoulder + (0.02 + np.clip(shortfall, 0, 0.05)) * unit(grip - shoulder)
            wrist = grip + 0.06 * unit(shoulder - grip) + sign * 0.014 * axes["chest"][0]
            raised = np.clip((hands[1] - 0.8) / 0.7, 0, 1)
            bend = np.array([sign * 0.45, -1, 1.1 * raised - 0.6]) @ axes["chest"]
            # The lead arm stays nearly straight until it folds in the follow-through.
            straight = np.clip(1.5 - 2.5 * look, 0, 1) if side == "left" else 0.0
            slack = max(1 - float(np.linalg.norm(wrist - shoulder)) / (UPPER_ARM + FOREARM), 0)
            shrink = 1 - 0.85 * straight * slack
            elbow = middle_joint(shoulder, wrist, shrink * UPPER_ARM, shrink * FOREARM, bend)
            limbs = dict(shoulder=shoulder, elbow=elbow, wrist=wrist, hip=hip, knee=knee, ankle=ankle)
            points |= {f"{side}_{name}": point for name, point in limbs.items()}
            axes[f"{side}_foot"] = foot
        return Pose(points, axes)

    def _foot(self, sign: int, heel_degrees: float) -> tuple[Array, Array]:
        """A foot's axes and ankle. The right one pivots on its toe."""
        heel = np.radians(heel_degrees) if sign < 0 else 0.0
        flare = (0.3 if sign > 0 else -0.1) + 0.95 * heel
        ahead = np.sin(flare) * X + np.cos(flare) * Z
        up, front = np.cos(heel) * Y + np.sin(heel) * ahead, np.cos(heel) * ahead - np.sin(heel) * Y
        toe = np.array([sign * (self.half_stance + 0.03) + 0.06 * heel, 0.015 * heel, 0.13])
        return np.array([np.cross(up, front), up, front]), toe + 0.085 * up - 0.17 * front

    def event_times(self) -> dict[str, float]:
        """GolfDB's events from toe-up to mid-follow-through, in seconds."""
        times = np.arange(0, self.duration, 0.01)
        poses = [self.pose(time).points for time in times]
        shaft_rise = np.array([pose["club"][1] - pose["hands"][1] for pose in poses])
        arm_rise = np.array([pose["left_wrist"][1] - pose["left_shoulder"][1] for pose in poses])
        fine = np.arange(0, self.impact, 0.001)
        top = float(fine[self._key(fine)[:, ARC].argmax()])

        def level(rise: Array, after: float) -> float:
            i = np.flatnonzero((rise[:-1] * rise[1:] <= 0) & (times[:-1] >= after))[0]
            return float(times[i] + (times[i + 1] - times[i]) * rise[i] / (rise[i] - rise[i + 1]))

        return {
            "toe_up": level(shaft_rise, 0),
            "mid_backswing": level(arm_rise, 0),
            "top": top,
            "mid_downswing": level(arm_rise, top),
            "impact": self.impact,
            "mid_follow_through": level(shaft_rise, self.impact),
        }
