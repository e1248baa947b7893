"""The user's own references: one JSON file each, in the platform's data folder."""

import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import msgspec
import platformdirs

from hogtrack.atomic import write_atomically
from hogtrack.errors import HogtrackError, naming
from hogtrack.library.reference import FORMAT, Reference
from hogtrack.library.tour import tour_references
from hogtrack.result import read_versioned

FOLDER_VARIABLE = "HOGTRACK_LIBRARY"
_LONGEST_NAME = 50  # characters; at four bytes each, the name of its partial file still fits in 255
_UNSAFE_IN_FILE_NAMES = re.compile(r'[%/\\:*?"<>|]|^\.')


class Library(NamedTuple):
    """Every reference that can be read, and a line on each entry that cannot."""

    references: list[Reference]
    problems: list[str]


def library_folder() -> Path:
    chosen = os.environ.get(FOLDER_VARIABLE)
    return Path(chosen) if chosen else platformdirs.user_data_path("hogtrack", appauthor=False) / "library"


def read_library() -> Library:
    """The tour swings, then the user's own by name."""
    library = Library([*tour_references()], [])
    for file in sorted(library_folder().glob("[!.]*.json")):
        name = unquote(file.stem)
        try:
            entry = read_versioned(file, Reference, FORMAT, "library entry")
        except HogtrackError as error:
            library.problems.append(f"the library entry {name!r} was left out: {error}")
        else:
            # The file's name is the one that `remove_reference` will look for.
            library.references.append(msgspec.structs.replace(entry, name=name, source="own"))
    return library


def add_reference(reference: Reference) -> Path:
    """Keep a copy of a reference. A name that is in use is refused."""
    name = reference.name
    if not (name.strip() and name.isprintable() and len(name) <= _LONGEST_NAME):
        raise HogtrackError(f"{name!r} cannot be a name: use 1 to {_LONGEST_NAME} printable characters")
    file = _file_of(name)
    if os.path.lexists(file) or _is_tour(name):
        raise HogtrackError(f"the library already has {name!r}; choose another --name")
    with naming(file.parent):
        file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, msgspec.json.encode(msgspec.structs.replace(reference, source="own")))
    return file


def remove_reference(name: str) -> None:
    """Remove one of the user's entries, damaged or not."""
    if not os.path.lexists(file := _file_of(name)):
        problem = "comes with hogtrack, and cannot be removed" if _is_tour(name) else "is not in the library"
        raise HogtrackError(f"{name!r} {problem}")
    with naming(file):
        file.unlink()


def _file_of(name: str) -> Path:
    stem = _UNSAFE_IN_FILE_NAMES.sub(lambda unsafe: f"%{ord(unsafe[0]):02X}", name)
    return library_folder() / f"{stem}.json"


def _is_tour(name: str) -> bool:
    return any(reference.name == name for reference in tour_references())
