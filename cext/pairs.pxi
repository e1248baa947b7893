# Pairs of hands and head, and the geometry of arms and clubs. A swing and its mirror image get the same bytes.

cdef enum:
    ARM_GEOMETRY = 3
    CLUB_GEOMETRY = 13

ARM_GEOMETRY_COUNT, CLUB_GEOMETRY_COUNT = ARM_GEOMETRY, CLUB_GEOMETRY


def pair_up(const float[:, ::1] hands, const float[:, ::1] heads, float longest, float behind, float[:, ::1] out):
    """Fill `out` with the best pairs under `longest` apart and within `behind` of the best; return how many.

    Rows of `hands` and `heads` are x, y and score. A row of `out` has the hands' x and y, the head's x and y,
    the head's score, the row of the hands, and the pair's score.
    """
    require(hands.shape[1] == 3 == heads.shape[1] and out.shape[1] == 7 and out.shape[0] > 0, "shapes differ")
    cdef Py_ssize_t count = 0, row, head, slot, k
    cdef float score
    with nogil:
        for row in range(hands.shape[0]):
            for head in range(heads.shape[0]):
                score = hands[row, 2] + heads[head, 2]
                if count == out.shape[0] and not score > out[count - 1, 6]:
                    continue
                if not hypotf(hands[row, 0] - heads[head, 0], hands[row, 1] - heads[head, 1]) < longest:
                    continue
                count = min(count + 1, out.shape[0])
                slot = count - 1
                while slot > 0 and out[slot - 1, 6] < score:
                    for k in range(7):
                        out[slot, k] = out[slot - 1, k]
                    slot -= 1
                out[slot, 0], out[slot, 1], out[slot, 5], out[slot, 6] = hands[row, 0], hands[row, 1], row, score
                out[slot, 2], out[slot, 3], out[slot, 4] = heads[head, 0], heads[head, 1], heads[head, 2]
        while count > 1 and not out[count - 1, 6] > out[0, 6] - behind:
            count -= 1
    return count


def arm_geometry(const uint8_t[:, ::1] body, const float[:, ::1] ends, uint8_t[:, ::1] out):
    """For each row of `ends` (the shoulders, then the hands), a column: the body, then where the hands are.

    `body` has a column for hands to the right of the shoulders, and one for hands to the left.
    """
    cdef Py_ssize_t size = body.shape[0], i, k
    require(body.shape[1] == 2 and ends.shape[1] == 4, "shapes differ")
    require(out.shape[0] == size + ARM_GEOMETRY and out.shape[1] >= ends.shape[0], "out is too small")
    cdef float across, down
    with nogil:
        for i in range(ends.shape[0]):
            across, down = ends[i, 2] - ends[i, 0], ends[i, 3] - ends[i, 1]
            for k in range(size):
                out[k, i] = body[k, <int>(across < 0)]
            out[size, i], out[size + 1, i] = as_byte(4 * fabs(across)), as_byte(<float>(<float>3 * down) + 128)
            out[size + 2, i] = as_byte(4 * hypotf(across, down))


def club_geometry(
    const float[:, ::1] ends, float shoulders_x, float shoulders_y, const float[::1] visible, uint8_t[:, ::1] out
):
    """For each row of `ends` (the hands, then the head), a column of lengths and angles about 128.

    `visible` is the left, top, right and bottom of the picture.
    """
    require(ends.shape[1] == 4 == visible.shape[0], "shapes differ")
    require(out.shape[0] == CLUB_GEOMETRY and out.shape[1] >= ends.shape[0], "out is too small")
    cdef float arms_x, arms_y, shaft_x, shaft_y, head_x, head_y, length, side, cock, across, down, room
    cdef float values[CLUB_GEOMETRY]
    cdef Py_ssize_t i, k
    with nogil:
        for i in range(ends.shape[0]):
            arms_x, arms_y = ends[i, 0] - shoulders_x, ends[i, 1] - shoulders_y
            head_x, head_y = ends[i, 2] - shoulders_x, ends[i, 3] - shoulders_y
            shaft_x, shaft_y = ends[i, 2] - ends[i, 0], ends[i, 3] - ends[i, 1]
            length, side = hypotf(shaft_x, shaft_y), copysign(2, arms_x)
            cock = 20 * atan2(shaft_y * arms_x - shaft_x * arms_y, shaft_x * arms_x + shaft_y * arms_y)
            # How far the picture goes on past the head tells a head from a shaft that runs out of it.
            across = ends[i, 2] - visible[0] if shaft_x < 0 else visible[2] - ends[i, 2]
            down = ends[i, 3] - visible[1] if shaft_y < 0 else visible[3] - ends[i, 3]
            room = min(across / (fabs(shaft_x) + 0.01), down / (fabs(shaft_y) + 0.01)) * length
            values[:] = [
                16 * room - 128, 4 * (room + length) - 128, side * arms_x, side * shaft_x, side * head_x,
                2 * arms_y, 2 * shaft_y, 2 * head_y, 2 * length, 2 * hypotf(head_x, head_y),
                side * cock, 2 * fabs(cock), 40 * atan2(2 * shaft_y, side * shaft_x),
            ]
            for k in range(CLUB_GEOMETRY):
                out[k, i] = as_byte(values[k] + 128)
