"""Settings as people type them, on the command line or in a clip list. Bad text raises ValueError."""

import re

HEIGHT_RANGE = 0.8, 2.5  # metres
SLOWMO_RANGE = 1.0, 256.0

_DECIMAL = r"(\d+(?:\.\d+)?|\.\d+)"
_METRES_IN = {"m": 1.0, "cm": 0.01, "in": 0.0254}


def _tidy(text: str) -> str:
    return "".join(text.lower().split()).replace(",", ".")


def parse_height(text: str) -> float:
    """Metres, from 1.80, 1,80 m, 180, 180 cm, 71 in or 5'11"."""
    metres = 0.0
    if match := re.fullmatch(rf"(\d)(?:'|\u2019|ft)(?:{_DECIMAL}(?:\"|\u201d|''|in)?)?", _tidy(text)):
        metres = (12 * int(match[1]) + float(match[2] or 0)) * _METRES_IN["in"]
    elif match := re.fullmatch(rf"{_DECIMAL}(m|cm|in)?", _tidy(text)):
        # A bare number below 90 might be inches, so it is not taken for centimetres.
        metres = float(match[1]) * _METRES_IN[match[2] or ("cm" if float(match[1]) >= 90 else "m")]
    if not HEIGHT_RANGE[0] <= metres <= HEIGHT_RANGE[1]:
        raise ValueError("is not a golfer's height, such as 1.80, 180 cm or 5ft11")
    return round(metres, 4)


def parse_slowmo(text: str) -> float:
    """How many times slower than life a clip plays, from 8 or 8x."""
    match = re.fullmatch(rf"{_DECIMAL}[x\u00d7]?", _tidy(text))
    if not match or not SLOWMO_RANGE[0] <= float(match[1]) <= SLOWMO_RANGE[1]:
        raise ValueError("is not a slow-motion factor from 1 to 256, such as 8 for 240 fps played at 30")
    return float(match[1])


def parse_time(text: str) -> float:
    """Seconds, from 90, 90.5 s, 1:30 or 0:01:30.5."""
    match = re.fullmatch(rf"(?:(?:(\d+):)?(\d+):)?{_DECIMAL}s?", _tidy(text))
    if not match:
        raise ValueError("is not a time, such as 90.5 or 1:30")
    return 3600 * int(match[1] or 0) + 60 * int(match[2] or 0) + float(match[3])


def parse_rotation(text: str) -> int:
    """Degrees clockwise, from 0 to 270."""
    match = re.fullmatch(r"([+-]?(?:0|90|180|270))(?:\.0+)?\u00b0?", _tidy(text))
    if not match:
        raise ValueError("is not 0, 90, 180 or 270")
    return int(match[1]) % 360


def parse_pixel(text: str) -> tuple[float, float]:
    match = re.fullmatch(rf"\s*{_DECIMAL}\s*,\s*{_DECIMAL}\s*", text)
    if not match:
        raise ValueError("is not a pixel as X,Y, such as 640,360")
    return float(match[1]), float(match[2])
