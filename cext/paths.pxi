# The quadratic predictor, and best paths through time.

cdef enum:
    MEMORY = 4  # points that the predictor fits
    BEAM = 24
    KEPT_WHILE_MISSING = 3


cdef struct Trail:  # the newest point comes first
    int count
    double t[MEMORY]
    double x[MEMORY]
    double y[MEMORY]


cdef struct Forecast:
    double x, y, last_x, last_y, spread, widening


cdef struct Motion:
    double rest, speed, pace, weight, widening, jump, missing


cdef struct Hypothesis:
    double score, length
    int parent, hands, club
    Trail hands_trail, club_trail


cdef void extrapolate(const Trail *trail, double time, double *x, double *y) noexcept nogil:
    """The least-squares parabola, built from orthogonal polynomials; a line or a point with fewer."""
    cdef double basis[3][MEMORY + 1]
    cdef double norms[3]
    cdef double overlap, along_x, along_y
    cdef int n = trail.count, degree, lower, i
    x[0] = y[0] = 0
    for degree in range(min(n, 3)):
        for i in range(n + 1):  # the last entry is the value at `time`
            basis[degree][i] = basis[degree - 1][i] * ((trail.t[i] if i < n else time) - trail.t[0]) if degree else 1
        for lower in range(degree):
            overlap = 0
            for i in range(n):
                overlap += basis[degree][i] * basis[lower][i]
            for i in range(n + 1):
                basis[degree][i] -= overlap / norms[lower] * basis[lower][i]
        norms[degree] = along_x = along_y = 0
        for i in range(n):
            norms[degree] += basis[degree][i] * basis[degree][i]
            along_x += basis[degree][i] * trail.x[i]
            along_y += basis[degree][i] * trail.y[i]
        if not norms[degree] > 1e-24:
            return
        x[0] += along_x / norms[degree] * basis[degree][n]
        y[0] += along_y / norms[degree] * basis[degree][n]


cdef void remember(Trail *trail, double time, double x, double y) noexcept nogil:
    cdef int i
    for i in range(MEMORY - 1, 0, -1):
        trail.t[i], trail.x[i], trail.y[i] = trail.t[i - 1], trail.x[i - 1], trail.y[i - 1]
    trail.t[0], trail.x[0], trail.y[0], trail.count = time, x, y, min(trail.count + 1, MEMORY)


def predict(const double[:, ::1] points, double time):
    """Where the parabola through the last four rows (time, x, y) is at `time`."""
    require(points.shape[0] > 0 and points.shape[1] == 3, "at least one row of time, x, y is needed")
    cdef Trail trail = Trail(0, [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0])
    cdef double x, y
    cdef Py_ssize_t i
    for i in range(points.shape[0]):
        remember(&trail, points[i, 0], points[i, 1], points[i, 2])
    extrapolate(&trail, time, &x, &y)
    return x, y


cdef inline double distance(double dx, double dy) noexcept nogil:
    return sqrt(dx * dx + dy * dy)


cdef Forecast forecast(const Trail *trail, const Motion *motion, double time, double step, double pace) noexcept nogil:
    """The prediction, and a spread that grows with speed, with the scene's pace and with misses."""
    cdef Forecast ahead = Forecast(0, 0, trail.x[0], trail.y[0], INFINITY, 0)
    if trail.count == 0:
        return ahead
    cdef double waited = time - trail.t[0], travel = 0
    if trail.count > 1:
        travel = distance(trail.x[0] - trail.x[1], trail.y[0] - trail.y[1]) * waited / (trail.t[0] - trail.t[1])
    extrapolate(trail, min(time, trail.t[0] + 2 * step), &ahead.x, &ahead.y)  # a parabola soon runs wild
    cdef double allowed = (motion.rest + motion.pace * pace) * sqrt(waited / step)
    ahead.spread = allowed + motion.speed * travel
    ahead.widening = motion.widening * log(ahead.spread / allowed)  # or jumping about would buy freedom
    return ahead


cdef inline double surprise(const Forecast *ahead, const Motion *motion, double x, double y) noexcept nogil:
    # A point may also stop short of its prediction: at the top, or in a blended or repeated frame.
    cdef double miss = min(distance(x - ahead.x, y - ahead.y), 1.5 * distance(x - ahead.last_x, y - ahead.last_y))
    miss /= ahead.spread
    return min(motion.weight * log(1 + miss * miss) + ahead.widening, motion.jump)


cdef class Beam:
    """The best few joint paths of hands and club so far. Each carries its own predictors."""

    cdef Hypothesis kept[BEAM]
    cdef int count
    cdef Motion hands_motion, club_motion
    cdef double stretch, time

    def __cinit__(self, dict hands_motion, dict club_motion, double stretch):
        self.hands_motion, self.club_motion, self.stretch, self.count = hands_motion, club_motion, stretch, 1

    def windows(self, double step, double pace, double spreads, double behind):
        """Boxes (left, top, right, bottom) for hands and club, `spreads` about each prediction.

        They cover every path within `behind` of the best.
        """
        cdef Forecast ahead
        cdef double box[2][4]
        cdef int i, part
        for part in range(2):
            box[part] = [INFINITY, INFINITY, -INFINITY, -INFINITY]
            for i in range(self.count):
                if self.kept[i].score < -behind:
                    break
                if part == 0:
                    ahead = forecast(&self.kept[i].hands_trail, &self.hands_motion, self.time + step, step, pace)
                else:
                    ahead = forecast(&self.kept[i].club_trail, &self.club_motion, self.time + step, step, pace)
                box[part][0] = min(box[part][0], min(ahead.x, ahead.last_x) - spreads * ahead.spread)
                box[part][1] = min(box[part][1], min(ahead.y, ahead.last_y) - spreads * ahead.spread)
                box[part][2] = max(box[part][2], max(ahead.x, ahead.last_x) + spreads * ahead.spread)
                box[part][3] = max(box[part][3], max(ahead.y, ahead.last_y) + spreads * ahead.spread)
        return box

    cdef void offer(self, Hypothesis *fresh, int *count, double score, int parent, int hands, int club) noexcept nogil:
        """Keep the best way into each state, and a few where a point is missing, since pasts differ."""
        cdef int i, alike = 0, slot = min(count[0], BEAM - 1)
        if count[0] == BEAM and score <= fresh[BEAM - 1].score:
            return
        for i in range(count[0]):
            if fresh[i].hands == hands and fresh[i].club == club:
                alike += 1
                if alike == (KEPT_WHILE_MISSING if club < 0 else 1):
                    if score <= fresh[i].score:
                        return
                    slot = i
                    break
        count[0] = max(count[0], slot + 1)
        while slot > 0 and fresh[slot - 1].score < score:
            fresh[slot].score, fresh[slot].parent = fresh[slot - 1].score, fresh[slot - 1].parent
            fresh[slot].hands, fresh[slot].club = fresh[slot - 1].hands, fresh[slot - 1].club
            slot -= 1
        fresh[slot].score, fresh[slot].parent, fresh[slot].hands, fresh[slot].club = score, parent, hands, club

    def advance(self, double step, double pace, const float[:, ::1] hands, const float[:, ::1] clubs, int16_t[:, ::1] out):
        """Extend the paths by one frame, `step` after the last, and return how many there are.

        Rows of `hands` are x, y, score; rows of `clubs` are x, y, score and a row of `hands`. Rows of
        `out` become each path's parent, hands and club (-1 for missing), best first.
        """
        require(step > 0 and pace >= 0, "time must move on")
        require(hands.shape[1] == 3 and clubs.shape[1] == 4 and hands.shape[0] <= 64, "the candidates' shapes are wrong")
        require(out.shape[0] >= BEAM and out.shape[1] == 3 and clubs.shape[0] < 2**15, "out is too small")
        cdef int i, h, c, count = 0
        for c in range(clubs.shape[0]):
            require(0 <= clubs[c, 3] < hands.shape[0], "a club has no hands")
        cdef Hypothesis fresh[BEAM]
        cdef Hypothesis *old
        cdef Forecast hands_ahead, club_ahead
        cdef double with_hands[64]
        cdef double score, change
        self.time += step
        with nogil:
            for i in range(self.count):
                old = &self.kept[i]
                hands_ahead = forecast(&old.hands_trail, &self.hands_motion, self.time, step, pace)
                club_ahead = forecast(&old.club_trail, &self.club_motion, self.time, step, pace)
                self.offer(fresh, &count, old.score - self.hands_motion.missing - self.club_motion.missing, i, -1, -1)
                for h in range(hands.shape[0]):
                    with_hands[h] = old.score + hands[h, 2] - surprise(&hands_ahead, &self.hands_motion, hands[h, 0], hands[h, 1])
                    self.offer(fresh, &count, with_hands[h] - self.club_motion.missing, i, h, -1)
                for c in range(clubs.shape[0]):
                    h = <int>clubs[c, 3]
                    score = with_hands[h] + clubs[c, 2]
                    if count == BEAM and score <= fresh[BEAM - 1].score:
                        continue
                    change = (distance(clubs[c, 0] - hands[h, 0], clubs[c, 1] - hands[h, 1]) - old.length) / club_ahead.spread
                    score -= surprise(&club_ahead, &self.club_motion, clubs[c, 0], clubs[c, 1])
                    self.offer(fresh, &count, score - self.stretch * log(1 + 4 * change * change), i, h, c)
            for i in range(count):
                old, h, c = &self.kept[fresh[i].parent], fresh[i].hands, fresh[i].club
                fresh[i].hands_trail, fresh[i].club_trail, fresh[i].length = old.hands_trail, old.club_trail, old.length
                if h >= 0:
                    remember(&fresh[i].hands_trail, self.time, hands[h, 0], hands[h, 1])
                if c >= 0:
                    remember(&fresh[i].club_trail, self.time, clubs[c, 0], clubs[c, 1])
                    fresh[i].length = distance(clubs[c, 0] - hands[h, 0], clubs[c, 1] - hands[h, 1])
                out[i, 0], out[i, 1], out[i, 2] = fresh[i].parent, h, c
            for i in range(count):
                self.kept[i] = fresh[i]
                self.kept[i].score -= fresh[0].score
            self.count = count
        return count


BEAM_WIDTH = BEAM


def viterbi(const double[:, ::1] scores, const double[:, ::1] moves, int32_t[::1] out):
    """Fill `out` with the best states, given scores[time, state] and moves[from, to]; return its score."""
    cdef Py_ssize_t length = scores.shape[0], states = scores.shape[1], t, state, source, best
    require(length == out.shape[0] > 0 and 0 < states == moves.shape[0] == moves.shape[1] <= 64, "shapes differ")
    cdef uint8_t *sources = <uint8_t *>malloc(length * states)
    allocated(sources == NULL)
    cdef double totals[2][64]
    cdef double *before
    with nogil:
        for state in range(states):
            totals[0][state] = scores[0, state]
        for t in range(1, length):
            before = totals[(t - 1) & 1]
            for state in range(states):
                best = 0
                for source in range(1, states):
                    if before[source] + moves[source, state] > before[best] + moves[best, state]:
                        best = source
                sources[t * states + state] = best
                totals[t & 1][state] = before[best] + moves[best, state] + scores[t, state]
        before, best = totals[(length - 1) & 1], 0
        for state in range(states):
            if before[state] > before[best]:
                best = state
        out[length - 1] = best
        for t in range(length - 1, 0, -1):
            out[t - 1] = sources[t * states + out[t]]
    free(sources)
    return before[best]
