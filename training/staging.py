"""A models folder that changes only once all of its new models are made."""

import shutil
import signal
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from hogtrack.errors import naming
from hogtrack.model_files import NAMES, SHIPPED, load_models, read_model


def model_file(folder: Path, name: str) -> Path:
    return folder / f"{name}.npz"


@contextmanager
def staged_models(out: Path, renewed: Collection[str]) -> Iterator[Path]:
    """Give a whole models folder to work in, whose files move to `out` if the block ends well.

    It starts with the shipped models, except that `out` keeps those of its own that are not `renewed`.
    """
    with naming(out):
        out.parent.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(prefix=".training-", dir=out if out.exists() else out.parent)
    with scratch:
        folder = Path(scratch.name)
        for name in NAMES:
            source = out if name not in renewed and model_file(out, name).exists() else SHIPPED
            read_model(source, name)
            with naming(out):
                shutil.copyfile(model_file(source, name), model_file(folder, name))
        yield folder
        load_models(folder)
        with naming(out), _uninterrupted():
            out.mkdir(exist_ok=True)
            for name in NAMES:
                model_file(folder, name).replace(model_file(out, name))


@contextmanager
def _uninterrupted() -> Iterator[None]:
    handlers = {number: signal.signal(number, signal.SIG_IGN) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
