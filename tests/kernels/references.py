"""The image kernels in plain NumPy, exact to the bit."""

import numpy as np

F = np.float32


def area_weights(start, length, count, size):
    """(count, size): the share of each source sample in each output sample, in 256ths."""
    step = int(length * 65536 / count + 0.5)
    box = max(step, 65536)
    low = int(np.copysign(abs(start) * 65536 + 0.5, start)) + step * np.arange(count) + int((step - box) / 2)
    covered = (np.arange(1, size) * 65536 - low[:, None]).clip(0, box)
    running = np.where(covered == box, 256, (covered * (2**40 // box) + 2**31) >> 32)
    return np.diff(running, prepend=0, append=256)


def resample(source, x, y, width, height, shape):
    rows, columns = source.shape
    if abs(source.strides[1]) > abs(source.strides[0]) and min(rows, columns) > 1:
        return resample(source.T, y, x, height, width, shape[::-1]).T  # the passes follow the memory
    tall = (area_weights(y, height, shape[0], rows) @ source + 128) >> 8
    return (tall @ area_weights(x, width, shape[1], columns).T + 128) >> 8


def cell_sums(values, cell):
    rows, columns = values.shape[0] // cell, values.shape[1] // cell
    return values[: rows * cell, : columns * cell].reshape(rows, cell, columns, cell).sum((1, 3), int)


def smooth(planes, reach):
    planes = planes.astype(int)
    for view in planes.swapaxes(-1, -2), planes:
        beside = (view[..., : -2 * reach] + view[..., 2 * reach :]) // 2
        view[..., reach:-reach] = (beside + view[..., reach:-reach] + 1) // 2
    return planes


def histograms(image, cell, edges, bins):
    gx, gy = np.zeros((2, *image.shape), F)
    gx[:, 1:-1], gy[1:-1] = image[:, 2:].astype(F) - image[:, :-2], image[2:].astype(F) - image[:-2]
    magnitude = (np.sqrt(gx * gx + gy * gy) * 8 + 0.5).astype(int)
    cotangent = np.divide(gx * 2048, gy, out=np.full_like(gx, 32767), where=gy != 0).astype(int)
    sector = (cotangent[..., None] <= edges).sum(axis=2)
    return np.array([cell_sums(magnitude * (sector % bins == each), cell) for each in range(bins)])


def gradient_channels(sums, cell):
    unit = F(8 * cell * cell)
    magnitude = (16 * np.sqrt(sums.sum(axis=0).astype(F) / unit)).clip(0, 255).astype(int)
    gains = F(80 * 256) / unit / (smooth(smooth(magnitude, 1), 2) ** 2 + 768).astype(F)
    return np.array([magnitude, *(sums.astype(F) * gains).clip(0, 255).astype(int)])


def hog_blocks(sums):
    def corners(cells):
        return cells[..., :-1, :-1], cells[..., :-1, 1:], cells[..., 1:, :-1], cells[..., 1:, 1:]

    sums = sums.astype(F)
    return np.concatenate(corners(sums)) * (1 / np.sqrt(sum(corners(sum(sums * sums))) + F(1e-4)))


def match_tile(image, reference, x, y, reach):
    tile = reference[y : y + 32 : 2, x : x + 32].astype(int)

    def distance(dx, dy):
        return np.abs(image[y + dy :, x + dx :][:32:2, :32] - tile).sum()

    at, moves = np.zeros(2, int), np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
    while np.abs(at).max() < reach:
        best, around = distance(*at), np.array([distance(*(at + move)) for move in moves])
        if around.min() >= best:
            before, after = around[0::2], around[1::2]
            slope = np.maximum(before, after) - best
            shift = at.astype(F) + F(before - after) / F(2 * slope).clip(1)
            return [*shift, *(F(slope) / F(slope + best + 256))]
        at += moves[around.argmin()]
    return [0, 0, 0, 0]
