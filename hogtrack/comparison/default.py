"""The default comparison plugin: only what was seen, and only what measuring cannot explain."""

import math
from collections.abc import Iterator

import numpy as np

from hogtrack.arrays import Floats
from hogtrack.comparison.alignment import Aligned
from hogtrack.comparison.features import FEATURES
from hogtrack.comparison.findings import Difference, Findings, Settings, Strictness
from hogtrack.comparison.readings import COMPARED, matched_values, measuring_errors, seen_values, tour_spread
from hogtrack.comparison.wording import advice, not_seen, tempo_advice
from hogtrack.library.reference import Reference
from hogtrack.library.tour import tour_references
from hogtrack.result import EVENTS, Measure, Swing

# A gap is named if it exceeds so many measuring errors, and so many spreads among the tour swings.
MARGINS: dict[Strictness, tuple[float, float]] = {"strict": (1, 0), "balanced": (1.2, 1), "relaxed": (1.6, 2)}
_FEWEST_FEATURES = 5  # for a position to have a similarity
_UNSHARED_SCORE, _LARGEST_SCORE = 0.5, 2.0  # so that neither hiding a feature nor one wild one decides
_TEMPO_WIDENING = 1.5  # from a measure's 90% error to one as rarely passed as those of the other features


class DefaultComparison:
    """Angles, hand path, club path and tempo, ranked against the tour's spread and the measuring error."""

    def compare(self, swing: Swing, references: list[Reference], settings: Settings) -> Findings:
        own = Aligned(swing)
        mine = seen_values(own, own.key_times)
        theirs = np.array([matched_values(own, Aligned(reference.swing)) for reference in references])
        errors, spreads = measuring_errors(swing.view), tour_spread(swing.view)
        scores = np.abs(mine - theirs) / np.hypot(errors, np.nan_to_num(spreads))
        capped = np.minimum(scores, _LARGEST_SCORE)
        nearest = int(np.nan_to_num(capped, nan=_UNSHARED_SCORE).sum(axis=(1, 2)).argmin())
        model, shared = theirs[nearest], np.ma.masked_invalid(capped[nearest])

        named = np.abs(mine - model) > _least_gap(errors, np.nan_to_num(spreads), settings)
        differences = [
            Difference(
                feature=FEATURES[row].name,
                event=EVENTS[column],
                value=round(mine[row, column], 3),
                reference_value=round(model[row, column], 3),
                unit=FEATURES[row].unit,
                error=errors[row, column],
                spread=round(spreads[row, column], 3),
                score=round(scores[nearest, row, column], 3),
                points=list(FEATURES[row].marks),
                advice=advice(FEATURES[row], EVENTS[column], (mine - model)[row, column], own),
            )
            for row, column in np.argwhere(named)
        ]
        unseen = not_seen(FEATURES, np.isnan(mine - model), own, COMPARED)
        if (tempo := _true_tempo(swing)) and (model_tempo := _true_tempo(references[nearest].swing)):
            differences += _tempo_difference(tempo, model_tempo, settings)
        else:
            unseen.append("tempo, which needs both whole swings at a known speed")
        return Findings(
            reference=nearest,
            similarity=_similarity(shared),
            positions={
                event: _similarity(column)
                for event, column in zip(EVENTS, shared.T, strict=True)
                if column.count() >= _FEWEST_FEATURES
            },
            differences=sorted(differences, key=lambda difference: -difference.score),
            not_seen=unseen,
        )


def _least_gap(error: Floats | float, spread: Floats | float, settings: Settings) -> Floats:
    errors, spreads = MARGINS[settings.strictness]
    return np.maximum(errors * np.asarray(error), spreads * np.asarray(spread))


def _similarity(scores: np.ma.MaskedArray) -> float:
    return round(1 - scores.mean() / _LARGEST_SCORE, 3) if scores.count() else 0.0


def _true_tempo(swing: Swing) -> Measure | None:
    """Slow motion of unknown speed may hide a gentle ramp, which would pass for a difference in tempo."""
    values = swing.measures.values
    return values.get("tempo") if "downswing_time" in values else None


def _tempo_difference(own: Measure, model: Measure, settings: Settings) -> Iterator[Difference]:
    tour = [tempo.value for reference in tour_references() if (tempo := _true_tempo(reference.swing))]
    spread = float(np.std(tour, ddof=1)) if len(tour) > 1 else 0.0
    gap, error = abs(own.value - model.value), _TEMPO_WIDENING * math.hypot(own.error, model.error)
    if gap > _least_gap(error, spread, settings):
        yield Difference(
            feature="tempo",
            event=None,
            value=own.value,
            reference_value=model.value,
            unit="ratio",
            error=round(error, 3),
            spread=round(spread, 3),
            score=round(gap / math.hypot(error, spread), 3),
            advice=tempo_advice(own.value, model.value),
        )
