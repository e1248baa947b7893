"""A swing's clip, its thumbnail and its strip of eight events: from the footage, or else as a figure."""

from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path

from hogtrack.arrays import Bytes
from hogtrack.errors import HogtrackError
from hogtrack.output.canvas import Canvas, jpeg, strip
from hogtrack.output.drawing import Paths, draw_club, draw_skeleton
from hogtrack.output.framing import fitted_size, framing, open_footage, pictures_of
from hogtrack.report.owned import OwnedFolder, key_of
from hogtrack.result import EVENTS, EventName, Swing, Video
from hogtrack.video import VideoFile, write_video

_CLIP_SIDE = 960
_STILL_SIDE = 440


def event_places(swing: Swing) -> dict[EventName, int]:
    """For each event that was found, the place of its frame among the swing's."""
    places = {frame.frame: place for place, frame in enumerate(swing.frames)}
    found = ((name, swing.events.get(name)) for name in EVENTS)
    return {name: places[event.frame] for name, event in found if event and event.frame in places}


class Media:
    """The pictures of one swing. All show the same region of the video."""

    def __init__(self, stem: str, swing: Swing, video: Video) -> None:
        self.clip, self.thumbnail, self.sequence = f"{stem}.mp4", f"{stem}.jpg", f"{stem}-sequence.jpg"
        self.paths = Paths(swing)
        self.region = framing(swing, self.paths, (video.width, video.height))
        self.still_size = fitted_size(self.region, swing.pixel_aspect, _STILL_SIDE)
        self._swing, self._video = swing, video
        self._events = event_places(swing)
        self._cover = self._events.get("top", len(swing.frames) // 2)

    def update(self, folder: OwnedFolder, source: Path | None) -> str | None:
        """Write what is out of date. If there is no clip, give the reason."""
        swing, video = self._swing, self._video
        # The version of hogtrack is no part of these keys: the source may be gone by the next upgrade.
        # Nor are the region's last digits, which may differ on the machine that a report is moved to.
        clip_key = key_of(
            [round(side) for side in self.region], [f.time for f in swing.frames], video.rotate, video.frames
        )
        stills_key = key_of(clip_key, swing.frames, self._events)
        if folder.has(self.clip, clip_key) and self._has_stills(folder, stills_key):
            return None
        try:
            with open_footage(video, source) as footage:
                with folder.writing(self.clip, clip_key) as file:
                    backdrops = self._write_clip(file, footage)
                self._write_stills(folder, stills_key, backdrops)
        except HogtrackError as error:
            figure_key = key_of(stills_key, "figure")
            if not (self._has_stills(folder, stills_key) or self._has_stills(folder, figure_key)):
                self._write_stills(folder, figure_key, {})
            return None if folder.has(self.clip, clip_key) else str(error)
        return None

    def _has_stills(self, folder: OwnedFolder, key: str) -> bool:
        return folder.has(self.thumbnail, key) and folder.has(self.sequence, key)

    def _write_clip(self, file: Path, footage: VideoFile) -> dict[int, Canvas]:
        """Write the swing's frames with their own timing, and give the backdrops of the stills."""
        frames, aspect = self._swing.frames, self._swing.pixel_aspect
        side = min(_CLIP_SIDE, max(self.region.width * aspect, self.region.height))
        half_width, half_height = fitted_size(self.region, aspect, side / 2)
        size = 2 * half_width, 2 * half_height
        wanted, kept = {self._cover, *self._events.values()}, {}

        def images() -> Iterator[tuple[Bytes, float]]:
            for place, picture in enumerate(pictures_of(footage, frames)):
                if place in wanted:
                    kept[place] = Canvas(picture, footage.bgr_matrix, self.region, self.still_size)
                image = Canvas(picture, footage.bgr_matrix, self.region, size).image
                yield image, frames[place].time - frames[0].time
            # The last frame comes twice, so that it has a length to seek into.
            yield image, frames[-1].time - frames[0].time + 1 / 30

        write_video(file, images(), size, footage.nominal_rate, steppable=True)
        return kept

    def _write_stills(self, folder: OwnedFolder, key: str, backdrops: dict[int, Canvas]) -> None:
        def still(place: int, whole_swing: bool = False) -> Bytes:
            frame = self._swing.frames[place]
            canvas = deepcopy(backdrops.get(place)) or Canvas.blank(self.region, self.still_size)
            canvas.unit *= 1.6  # stills are looked at small
            if place not in backdrops:
                draw_skeleton(canvas, frame)
            self.paths.draw(canvas, self.paths.phases.impact if whole_swing else frame.time)
            draw_club(canvas, frame)
            return canvas.image

        tiles = [still(self._events[e]) if e in self._events else strip(*self.still_size) for e in EVENTS]
        folder.write(self.sequence, jpeg(tiles), key)
        folder.write(self.thumbnail, jpeg([still(self._cover, whole_swing=True)]), key)
