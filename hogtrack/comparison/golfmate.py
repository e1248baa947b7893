"""GolfMate's comparison (sections 3.2.2 and 3.2.3 of the paper): two embeddings and their cosines."""

import math
from itertools import pairwise

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.comparison.alignment import ADDRESS, FINISH, IMPACT, TOP, Aligned, has_even_pace
from hogtrack.comparison.features import JOINT_FEATURES, TILTS, values_at
from hogtrack.comparison.findings import Difference, Findings, Settings, Strictness
from hogtrack.comparison.wording import advice, not_seen
from hogtrack.library.reference import Reference
from hogtrack.result import EVENTS, Swing

ANGLES = (*JOINT_FEATURES, *TILTS)
_CHAINS = [
    ("head", "neck", "chest", "pelvis"),
    *(("neck", f"{side}_shoulder", f"{side}_elbow", f"{side}_wrist") for side in ("lead", "trail")),
    *(("pelvis", f"{side}_hip", f"{side}_knee", f"{side}_ankle") for side in ("lead", "trail")),
]
_EDGES = [edge for chain in _CHAINS for edge in pairwise(chain)]
_TIMED = [event for event in range(ADDRESS + 1, FINISH) if event != IMPACT]
# The paper has three settings, and does not say what they are. These are degrees.
_SMALLEST_GAP: dict[Strictness, float] = {"strict": 5, "balanced": 10, "relaxed": 15}


def style_embedding(swing: Aligned) -> Floats:
    """The paper's 24 values but for gender, which is a filter: its weight of 1000 would swamp a cosine."""
    times = swing.key_times
    standing = times[~np.isnan(times)][0]
    proportions = [
        abs(swing.point_at(one, standing) - swing.point_at(other, standing)) for one, other in _EDGES
    ]
    total = times[FINISH] - times[ADDRESS]
    shares = (times[_TIMED] - times[ADDRESS]) / (
        total if total > 0 and has_even_pace(swing.swing) else math.nan
    )
    top, finish = swing.at(swing["lead_wrist"] + swing["trail_wrist"], times[[TOP, FINISH]]).imag
    # In half turns, which keeps them near the size of the other values.
    angles = [
        swing.at(swing.joint_angle(joint), times[IMPACT]) / 180 for joint in ("trail_knee", "trail_elbow")
    ]
    return np.array([*proportions, *shares, top / finish if finish > 0 else math.nan, *angles])


def cosine(one: Floats, other: Floats) -> float:
    """Over the values that both have. It is NaN if there is none."""
    shared = ~np.isnan(one + other)
    size = np.linalg.norm(one[shared]) * np.linalg.norm(other[shared])
    return float(one[shared] @ other[shared] / size) if size else math.nan


class GolfMateComparison:
    """GolfMate as published: the nearest style, then the angles whose removal raises the similarity."""

    def compare(self, swing: Swing, references: list[Reference], settings: Settings) -> Findings:
        own, others = Aligned(swing), [Aligned(reference.swing) for reference in references]
        style = style_embedding(own)
        likeness = np.nan_to_num([cosine(style, style_embedding(other)) for other in others])
        nearest = int(likeness.argmax())
        mine, theirs = (values_at(one, one.key_times, ANGLES) for one in (own, others[nearest]))
        findings = Findings(
            reference=nearest,
            similarity=likeness[nearest],
            not_seen=not_seen(ANGLES, np.isnan(mine + theirs), own),
        )
        for event, angles, model in zip(EVENTS, mine.T, theirs.T, strict=True):
            if math.isnan(similarity := cosine(angles, model)):
                continue
            findings.positions[event] = similarity
            for place, (feature, gap) in enumerate(zip(ANGLES, angles - model, strict=True)):
                gain = cosine(np.delete(angles, place), np.delete(model, place)) - similarity
                if gain > 0 and abs(gap) >= _SMALLEST_GAP[settings.strictness]:
                    findings.differences.append(
                        Difference(
                            feature=feature.name,
                            event=event,
                            value=angles[place],
                            reference_value=model[place],
                            unit=feature.unit,
                            score=gain,
                            points=list(feature.marks),
                            advice=advice(feature, event, gap, own),
                        )
                    )
        findings.differences.sort(key=lambda difference: -difference.score)
        return findings
