"""Colour: from YUV to BGR for drawing, and from HDR to the standard range that the models know."""

import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import ColorTrc

from hogtrack.arrays import Bytes, Floats

HDR_CURVES = (ColorTrc.ARIB_STD_B67, ColorTrc.SMPTE2084)

# The shares of red and blue in luma.
_BT601, _BT709, _BT2020 = (0.299, 0.114), (0.2126, 0.0722), (0.2627, 0.0593)
_SHARES_BY_TAG = {1: _BT709, 5: _BT601, 6: _BT601, 9: _BT2020}  # FFmpeg's AVColorSpace
_WIDE_TO_STANDARD_GAMUT = np.array(  # ITU-R BT.2087, on RGB
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)
_KNEE = 0.8  # brighter levels are squeezed, so that the sky and white shirts keep some detail
_ONE = 64  # in fixed point; the steepest slope, 3.3, then fits a byte


def bgr_matrix(frame: VideoFrame) -> Floats:
    """The 3x4 matrix that takes video-range YUV cut from this frame's Picture to BGR."""
    untagged = _BT709 if min(frame.width, frame.height) >= 720 else _BT601  # as players guess
    shares = _BT709 if frame.color_trc in HDR_CURVES else _SHARES_BY_TAG.get(frame.colorspace, untagged)
    gains = np.linalg.inv(_yuv_from_rgb(shares))[::-1] * 255 / [219, 224, 224]
    return np.column_stack([gains, -gains @ [16, 128, 128]])


class ToneMap:
    """Maps HLG or PQ planes in BT.2020 to BT.709, with HDR's reference white near the top level.

    Luma follows the exact curve. Chroma follows the curve's slope and the change of gamut as they are near
    grey, which spares a trip through RGB at full size.
    """

    def __init__(self, curve: int) -> None:
        signal = (np.arange(256) - 16) / 219
        light = (_hlg_light if curve == ColorTrc.ARIB_STD_B67 else _pq_light)(signal.clip(0, 1))
        level = light ** (1 / 2.4)
        squeezed = _KNEE + (1 - _KNEE) * np.tanh((level - _KNEE) / (1 - _KNEE))
        level = np.where(level > _KNEE, squeezed, level)
        self._luma = np.rint(16 + 219 * level).astype(np.uint8)
        self._slope = np.rint(_ONE * np.gradient(level, signal)).astype(np.uint8)
        gamut = _yuv_from_rgb(_BT709) @ _WIDE_TO_STANDARD_GAMUT @ np.linalg.inv(_yuv_from_rgb(_BT2020))
        self._chroma_mix = (_ONE * gamut[1:, 1:]).tolist()

    def apply(self, y: Bytes, u: Bytes, v: Bytes) -> list[Bytes]:
        """Convert video-range 4:2:0 planes."""
        slope = cv2.LUT(y[::2, ::2], self._slope)
        planes = [cv2.LUT(y, self._luma)]
        for of_u, of_v in self._chroma_mix:
            mixed = cv2.addWeighted(u, of_u, v, of_v, -128 * (of_u + of_v), dtype=cv2.CV_16S)
            signed = cv2.multiply(mixed, slope, scale=1 / _ONE**2, dtype=cv2.CV_8S)  # which saturates
            planes.append(signed.view(np.uint8) ^ 128)
        return [np.asarray(plane, np.uint8) for plane in planes]


def _yuv_from_rgb(shares: tuple[float, float]) -> Floats:
    red, blue = shares
    luma = np.array([red, 1 - red - blue, blue])
    return np.array([luma, ([0, 0, 1] - luma) / (2 - 2 * blue), ([1, 0, 0] - luma) / (2 - 2 * red)])


def _hlg_light(signal: Floats) -> Floats:
    """Display light by ITU-R BT.2100, as a share of reference white (a signal of 75%)."""
    scene = np.where(
        signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    )
    return (scene / 0.265) ** 1.2


def _pq_light(signal: Floats) -> Floats:
    """Display light by ITU-R BT.2100, as a share of reference white (203 cd/m2)."""
    root = signal ** (1 / 78.84375)
    return (
        10000
        / 203
        * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125)
    )
