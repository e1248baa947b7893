import tomllib

import pytest

from tests.slow.builds import CHECKOUT, new_environment


@pytest.fixture(scope="session")
def pyproject():
    return tomllib.loads((CHECKOUT / "pyproject.toml").read_text())


@pytest.fixture(scope="session")
def builder(pyproject, tmp_path_factory):
    """A Python with the build tools, which the project's own environment need not have."""
    return new_environment(
        tmp_path_factory.mktemp("builder"), "build", *pyproject["build-system"]["requires"]
    )
