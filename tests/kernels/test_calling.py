"""What holds for every kernel: the instruction sets, the GIL, and the checks of arguments."""

import os
import subprocess
import sys
import threading

import numpy as np
import pytest

from hogtrack import _kernels
from tests.kernels.calls import ARGUMENTS, output, prepared
from tests.kernels.harness import WILD, everywhere

every_kernel = pytest.mark.parametrize("name", ARGUMENTS)


def test_no_kernel_is_left_out():
    others = {"Beam", "predict", "instruction_set", "instruction_sets", "use_instruction_set"}
    public = {name for name, value in vars(_kernels).items() if callable(value) and name[0] != "_"}
    assert public - others == ARGUMENTS.keys() - {"advance"}


@every_kernel
def test_instruction_sets_give_the_same_bytes(name):
    assert everywhere(output, name) == output(name)


def import_with(setting):
    command = [sys.executable, "-c", "from hogtrack import _kernels; print(_kernels.instruction_set())"]
    return subprocess.run(command, env=os.environ | {"HOGTRACK_ISA": setting}, capture_output=True, text=True)


@pytest.mark.parametrize("setting", ["", *_kernels.instruction_sets()])
def test_the_environment_overrides_the_best_instruction_set(setting):
    assert import_with(setting).stdout.strip() == (setting or _kernels.instruction_sets()[0])


def test_an_unknown_instruction_set_is_refused_with_the_choices():
    refused = import_with("mmx")
    assert refused.returncode and "HOGTRACK_ISA" in refused.stderr and "baseline, not 'mmx'" in refused.stderr


def lets_another_thread_run(function, arguments, tries):
    """With no forced switches, a waiting thread runs only if the function gives up the GIL."""
    gate, ran, interval = threading.Lock(), [], sys.getswitchinterval()
    other = threading.Thread(target=lambda: ran.append(gate.acquire()))
    gate.acquire()
    sys.setswitchinterval(1000)
    try:
        other.start()
        gate.release()
        for _ in range(tries):
            function(*arguments)
            if ran:
                return True
        return False
    finally:
        sys.setswitchinterval(interval)
        other.join()


@every_kernel
def test_kernels_release_the_gil(name):
    assert lets_another_thread_run(*prepared(name), tries=1_000_000)


def test_a_function_that_holds_the_gil_is_noticed():
    assert not lets_another_thread_run(sum, [range(10_000)], tries=100)


def misfits(argument, extremes):
    """Stand-ins for an argument, of nearly the right size or with extreme values."""
    if isinstance(argument, int):
        yield from (0, -1, 17, 2**31 - 1, -(2**31))
    elif isinstance(argument, float):
        yield from (0.0, -1.0, *WILD)
    else:
        for axis, length in enumerate(argument.shape):
            for wrong in 0, 1, length - 1, length + 1:
                yield argument.take(np.arange(wrong) % length, axis)
        if not extremes:
            return
        limits = np.iinfo(argument.dtype) if argument.dtype.kind != "f" else None
        for value in (limits.min, limits.max) if limits else WILD:
            changed = argument.copy()
            changed[-1] = value
            yield changed


@every_kernel
def test_misfit_arguments_are_refused_or_harmless(name):
    """A bad read need not crash here, so the sanitized build runs this test as well."""
    refused = 0
    for index, argument in enumerate(prepared(name)[1]):
        # gradient_channels trusts that its sums are histograms: clamping them would slow it by half.
        for misfit in misfits(argument, extremes=name != "gradient_channels"):
            kernel, arguments = prepared(name)
            arguments[index] = misfit
            try:
                kernel(*arguments)
            except (ValueError, OverflowError):
                refused += 1
    assert refused


@every_kernel
def test_arrays_of_another_type_or_layout_are_refused(name):
    kernel, arguments = prepared(name)
    for index, array in enumerate(arguments):
        if isinstance(array, np.ndarray):
            wrong = [array.astype(np.int64), array[None]]
            if (name, index) != ("resample", 0):
                wrong += [array[..., ::-1], np.broadcast_to(array[..., :1], array.shape)]
            for each in wrong:
                with pytest.raises(ValueError):
                    kernel(*arguments[:index], each, *arguments[index + 1 :])


@pytest.mark.parametrize("index", range(1, 5))
@pytest.mark.parametrize("value", WILD)
def test_resample_refuses_a_wild_region(index, value):
    kernel, arguments = prepared("resample")
    arguments[index] = value
    with pytest.raises(ValueError, match="finite"):
        kernel(*arguments)
