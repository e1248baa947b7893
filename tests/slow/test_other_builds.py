"""The kernels' tests against other builds: sanitized, by clang, and for aarch64."""

import json
import re
import sys
from pathlib import Path

import pytest

from tests.slow.arm_python import install_arm_python
from tests.slow.builds import CHECKOUT, build_in_place, need_programs, run, run_tests

pytestmark = pytest.mark.slow

KERNEL_TESTS = ["tests/kernels", "tests/test_picture.py"]


def outputs(python, folder, **environment):
    return json.loads(run(python, "-m", "tests.slow.outputs", cwd=folder, **environment))


@pytest.fixture(scope="module")
def native():
    return outputs(sys.executable, CHECKOUT)


def test_sanitizers_find_nothing(builder, native, tmp_path):
    need_programs("gcc", packages="gcc")
    runtimes = [
        run("gcc", f"-print-file-name={name}", cwd=tmp_path).strip()
        for name in ("libasan.so", "libstdc++.so.6")
    ]
    if not all(Path(runtime).is_absolute() for runtime in runtimes):
        pytest.skip("needs the Debian packages libasan8 and libubsan1")
    flags = "-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -g1"
    extension = build_in_place(builder, tmp_path, CC="gcc", CFLAGS=flags, LDFLAGS=flags)
    assert b"__asan_report" in extension.read_bytes() and b"__ubsan_handle" in extension.read_bytes()
    # Python leaks at exit by design, and the tests ask for more memory than there is.
    environment = {
        "LD_PRELOAD": " ".join(runtimes),
        "ASAN_OPTIONS": "detect_leaks=0:allocator_may_return_null=1",
        "PYTHONMALLOC": "malloc",
    }
    run_tests(sys.executable, tmp_path, *KERNEL_TESTS, "tests/test_model_files.py", **environment)
    assert outputs(sys.executable, tmp_path, **environment) == native


def test_clang_gives_the_same_results(builder, native, tmp_path):
    need_programs("clang", packages="clang")
    extension = build_in_place(builder, tmp_path, CC="clang", LDSHARED="clang -shared")
    assert b"clang version" in extension.read_bytes()
    run_tests(sys.executable, tmp_path, *KERNEL_TESTS)
    assert outputs(sys.executable, tmp_path) == native


def test_aarch64_gives_the_same_results(builder, native, pyproject, tmp_path):
    compiler, project = "aarch64-linux-gnu-gcc", tmp_path / "project"
    need_programs(
        "apt-get",
        "qemu-aarch64",
        compiler,
        packages="qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross",
    )
    requirements = pyproject["project"]["dependencies"] + pyproject["tool"]["cibuildwheel"]["test-requires"]
    arm = install_arm_python(tmp_path, requirements)
    build_in_place(
        builder,
        project,
        CC=compiler,
        LDSHARED=f"{compiler} -shared",
        CFLAGS=arm.include_flags,
        SETUPTOOLS_EXT_SUFFIX=".so",
        _PYTHON_HOST_PLATFORM="linux-aarch64",
    )
    (table,) = project.glob("build/**/table.o")
    code = run("aarch64-linux-gnu-objdump", "--disassemble", table, cwd=project)
    assert len(re.findall(r"\bv\d+\.(?:16b|8h|4s)", code)) > 1000, "the kernels were not vectorised with NEON"
    run_tests(arm.program, project, *KERNEL_TESTS)
    assert outputs(arm.program, project) == native
