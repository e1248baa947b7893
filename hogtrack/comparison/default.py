"""The default comparison plugin."""

import numpy as np

from hogtrack.comparison.findings import Difference, Findings, Settings
from hogtrack.comparison.guide import WHEN
from hogtrack.geometry import JOINT_ANGLES, Geometry
from hogtrack.library.reference import Reference
from hogtrack.result import EVENTS, Swing

_ERROR = 15.0


def _angles(swing: Swing) -> np.ndarray:
    geometry = Geometry(swing)
    times = [geometry.time_of(event) for event in EVENTS]
    return np.array([geometry.at(geometry.joint_angle(joint), times) for joint in JOINT_ANGLES])


class DefaultComparison:
    """Differences in joint angles at each event."""

    def compare(self, swing: Swing, references: list[Reference], settings: Settings) -> Findings:
        own, others = _angles(swing), [_angles(reference.swing) for reference in references]
        gaps = np.ma.masked_invalid(np.abs(own - np.array(others)))
        nearest = int(gaps.mean(axis=(1, 2)).argmin())
        gap, joints = gaps[nearest], list(JOINT_ANGLES)
        differences = [
            Difference(
                feature=joints[j],
                event=EVENTS[e],
                value=own[j, e],
                reference_value=others[nearest][j, e],
                unit="deg",
                error=_ERROR,
                score=gap[j, e] / _ERROR,
                points=[joints[j]],
                advice=f"Your {joints[j].replace('_', ' ')} is {gap[j, e]:.0f} degrees off {WHEN[EVENTS[e]]}.",
            )
            for j, e in np.argwhere(gap.filled(0) > _ERROR)
        ]
        return Findings(
            reference=nearest,
            similarity=1 - gap.filled(0).mean() / 180,
            positions={e: 1 - g.mean() / 180 for e, g in zip(EVENTS, gap.T, strict=True) if g.count()},
            differences=sorted(differences, key=lambda difference: -difference.score),
        )
