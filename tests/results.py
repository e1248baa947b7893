"""Results made from labels, for testing what comes after tracking."""

from hogtrack.result import Event, Frame, Joint, Point, Result, Swing, Video


def perfect_result(labels, rate=30):
    def point(mark):
        return Point(*mark, "seen", 1.0) if isinstance(mark, tuple) else None

    marked = [*labels.points, *(number for number in labels.events.values() if number is not None)]
    frames = {number: Frame(number, number / rate) for number in range(min(marked), max(marked) + 1)}
    for number, fix in labels.points.items():
        joints = {name: Joint(*position, 1.0) for name, position in fix.joints.items()}
        frames[number] = Frame(number, number / rate, point(fix.hands), point(fix.club), joints)
    swing = Swing(
        view=labels.view,
        handedness=labels.handedness or "right",
        body=labels.body or (0, 0, 10, 10),
        golfer_height=labels.golfer_height or 100,
        events={name: None if n is None else Event(n, n / rate, 1.0) for name, n in labels.events.items()},
        frames=list(frames.values()),
    )
    return Result(video=Video(labels.width, labels.height, labels.frames), swings=[swing])
