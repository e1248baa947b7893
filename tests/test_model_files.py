"""A damaged model gives one line that names the file, whatever the damage."""

import io
import pickle
import shutil
import zipfile
from dataclasses import astuple

import numpy as np
import pytest

from hogtrack import HogtrackError
from hogtrack.model_files import FORMAT, NAMES, SHIPPED, fingerprint, load_models, read_model, write_model
from hogtrack.shapes import ShapeStage
from tests.kernels import forests


@pytest.fixture(scope="module")
def small():
    """A model of each kind of part."""
    rng = np.random.default_rng(0)
    return {
        "hands": forests.random_classifier(rng, forests.random_places(rng, 3, 2), 64),
        "pose": ShapeStage(
            np.ones((4, 6), np.float32), *forests.random_regressor(rng, 4, 3, 2), np.float32([0.5])
        ),
    }


@pytest.fixture
def hands(small, tmp_path):
    write_model(tmp_path, "hands", [small["hands"]])
    return tmp_path / "hands.npz"


def assert_refused(path, cause=None):
    with pytest.raises(HogtrackError, match=cause) as refusal:
        read_model(path.parent, path.stem)
    assert str(refusal.value).startswith(f"{path}: ") and "\n" not in str(refusal.value)


def npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def change_member(path, name, change, compression=zipfile.ZIP_STORED):
    """Rewrite a member's bytes with a sound checksum, or leave it out if they become None."""
    with zipfile.ZipFile(path) as archive:
        members = {each: archive.read(each) for each in archive.namelist()}
    members[f"{name}.npy"] = change(members[f"{name}.npy"])
    with zipfile.ZipFile(path, "w", compression) as archive:
        for each, data in members.items():
            if data is not None:
                archive.writestr(each, data)


def change_array(path, name, change):
    change_member(path, name, lambda data: npy(change(np.load(io.BytesIO(data)))))


def contents(parts):
    return pickle.dumps([[array.tolist() for array in astuple(part)[:4]] for part in parts])


def test_the_shipped_models_load_and_total_under_10_mb():
    assert {path.stem for path in SHIPPED.glob("*.npz")} == set(NAMES)
    assert all(load_models()[name] for name in NAMES)
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 10_000_000


@pytest.mark.parametrize("name", ["hands", "pose"])
def test_a_model_reads_back_as_written(small, tmp_path, name):
    write_model(tmp_path, name, [small[name]])
    assert contents(read_model(tmp_path, name)) == contents([small[name]])


def test_a_users_folder_is_checked_at_once_and_has_its_own_fingerprint(small, tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "models")
    assert fingerprint(folder) == fingerprint(None)
    write_model(folder, "hands", [small["hands"]])
    assert fingerprint(folder) != fingerprint(None)
    (folder / "pose.npz").unlink()
    with pytest.raises(HogtrackError, match=r"pose\.npz: No such file"):
        load_models(folder)


def test_a_folder_in_its_place(tmp_path):
    (tmp_path / "hands.npz").mkdir()
    assert_refused(tmp_path / "hands.npz", "directory")


def test_truncation(hands):
    data = hands.read_bytes()
    for length in [*range(0, len(data), 97), len(data) - 1]:
        hands.write_bytes(data[:length])
        assert_refused(hands)


@pytest.mark.parametrize("compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA])
def test_a_flipped_byte_is_refused_or_changes_nothing(small, hands, compression):
    change_member(hands, "format", bytes, compression)
    data, sound, rng, refused = hands.read_bytes(), contents([small["hands"]]), np.random.default_rng(0), 0
    ends = np.r_[:600, len(data) - 400 : len(data)]  # where the headers are
    for at in [*rng.choice(ends, 300), *rng.choice(len(data), 100)]:
        damaged = bytearray(data)
        damaged[at] ^= int(rng.integers(1, 256))
        hands.write_bytes(damaged)
        try:
            assert contents(read_model(hands.parent, "hands")) == sound
        except HogtrackError:
            assert_refused(hands)
            refused += 1
    assert refused > 100


@pytest.mark.parametrize(
    "replace",
    [
        lambda _: npy(np.arange(9)),
        lambda data: npy(np.arange(9)) + data[len(data) // 2 :],
        lambda _: pickle.dumps({"format": FORMAT}),
        lambda _: b"version https://git-lfs.github.com/spec/v1\n",
        lambda _: (SHIPPED / "pose.npz").read_bytes(),
        lambda _: (SHIPPED / "events.npz").read_bytes(),
    ],
    ids=["npy", "npy over its start", "pickle", "text", "another kind", "too many parts"],
)
def test_another_file_in_its_place(hands, replace):
    hands.write_bytes(replace(hands.read_bytes()))
    assert_refused(hands, "not a sound hands model")


def with_header(text):
    return lambda _: b"\x93NUMPY\x01\x00" + len(text).to_bytes(2, "little") + text.encode()


def with_shape(shape):
    return with_header(str({"descr": "<i2", "fortran_order": False, "shape": shape}))


MEMBERS = {
    "missing": lambda _: None,
    "empty": lambda _: b"",
    "not an array": lambda _: b"some text",
    "cut short": lambda data: data[:-1],
    "objects": lambda _: npy(np.array([{}])),
    "unclosed header": with_header("{'descr': '<i2', 'shape': ("),
    "endless header": with_header(" " * 20_000),
    "odd type": with_header("{'descr': '<,2', 'fortran_order': False, 'shape': ()}"),
    "vast shape": with_shape((2**45,)),
    "impossible shape": with_shape((2**70,)),
}


@pytest.mark.parametrize("member", ["format", "parts", "0.places"])
@pytest.mark.parametrize("damage", MEMBERS)
def test_a_damaged_member(hands, member, damage):
    change_member(hands, member, MEMBERS[damage])
    assert_refused(hands)


def test_a_file_that_unpacks_to_too_much(hands):
    with zipfile.ZipFile(hands, "a") as archive:
        archive.writestr("padding", b"")
        archive.getinfo("padding").file_size = 2**30
    assert_refused(hands, "256 MB")


def test_a_later_format(hands):
    change_array(hands, "format", lambda number: number + 1)
    assert_refused(hands, f"format {FORMAT + 1}, but this hogtrack reads format {FORMAT}")


@pytest.mark.parametrize("member", ["format", "parts"])
@pytest.mark.parametrize("value", [0, -1, 2**62, 1.5, np.nan, np.inf, "one\ntwo", [], [[1], [1]]])
def test_a_senseless_count(hands, member, value):
    change_array(hands, member, lambda _: value)
    assert_refused(hands)


MISFITS = {
    "wider type": lambda array: array.astype(np.float64),
    "text": lambda array: array.astype(str),
    "empty": lambda array: array[:0],
    "longer": lambda array: np.concatenate([array, array], axis=-1),
    "one more axis": lambda array: array[None],
    "one number": lambda array: array.flat[0],
}


@pytest.mark.parametrize("misfit", MISFITS)
@pytest.mark.parametrize(
    ("name", "arrays"),
    [("hands", "places thresholds leaves floors"), ("pose", "probes nodes leaves scale")],
)
def test_a_wrong_type_or_shape(small, tmp_path, name, arrays, misfit):
    for array in arrays.split():
        write_model(tmp_path, name, [small[name]])
        change_array(tmp_path / f"{name}.npz", f"0.{array}", MISFITS[misfit])
        assert_refused(tmp_path / f"{name}.npz", "wrong type or shape")


@pytest.mark.parametrize(
    ("name", "array", "index", "values"),
    [
        ("hands", "places", (0, -1, -1), [-1, 999]),
        *(("hands", "places", (axis, -1, -1), [-(2**15), -99, 99]) for axis in (1, 2)),
        *(("pose", "nodes", (-1, -1, column), [-1, 999]) for column in (0, 1)),
        *(("pose", "probes", (-1, column), [-1, 99, 3e38, np.nan]) for column in (0, 1, 2)),
        ("pose", "probes", (-1, 4), [np.inf, np.nan]),
        ("pose", "scale", 0, [np.inf, np.nan]),
    ],
)
def test_a_value_out_of_range(small, tmp_path, name, array, index, values):
    for value in values:
        changed = getattr(small[name], array).copy()
        changed[index] = value
        write_model(tmp_path, name, [small[name]])
        change_array(tmp_path / f"{name}.npz", f"0.{array}", lambda _, changed=changed: changed)
        assert_refused(tmp_path / f"{name}.npz", "not a sound")
