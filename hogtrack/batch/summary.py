"""summary.csv: every swing in an output directory, from this run and earlier ones."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from hogtrack.atomic import remove_partial_files, write_atomically
from hogtrack.batch.folders import SUMMARY, clip_folders
from hogtrack.errors import HogtrackError, naming
from hogtrack.output.tables import summary_csv
from hogtrack.result import Result, load

_WRITTEN = ".hogtrack-summaries"  # the hashes of the last two summaries


def results_in(out: Path) -> Iterator[tuple[Path, Result]]:
    """Each clip folder of an output directory that has a readable result, with that result."""
    for folder, _ in clip_folders(out):
        with suppress(HogtrackError):
            yield folder, load(folder)


def write_summary(out: Path) -> Path:
    """Write summary.csv, or summary-2.csv and so on if the user made or edited that one."""
    table = summary_csv((folder.name, result) for folder, result in results_in(out))
    ledger = out / _WRITTEN
    with naming(out):
        remove_partial_files(out)
        ours = ledger.read_bytes().split() if ledger.exists() else []
        files = chain([out / SUMMARY], (out / f"summary-{number}.csv" for number in count(2)))
        file = next(f for f in files if not f.exists() or (f.is_file() and _hash(f.read_bytes()) in ours))
        old = file.read_bytes() if file.exists() else table
    # Both hashes are on record before the swap, so the file is known as ours wherever a kill lands.
    write_atomically(ledger, _hash(old) + b"\n" + _hash(table))
    write_atomically(file, table)
    return file


def _hash(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
