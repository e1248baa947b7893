"""The commands and Python blocks of the README and docs run as written, in a fresh clone with no corpus."""

import os
import re

import pytest

from tests.slow.builds import CHECKOUT, need_programs, run

pytestmark = pytest.mark.slow

PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in CHECKOUT.glob("docs/*.md"))]
# A word in capitals stands for something of the reader's. Tests and benchmarks have their own targets.
_NOT_RUN = re.compile(
    r"\b(CORPUS(?!=)|FOLDER|VIDEO|CLIPS|pytest|make test|make bench|benchmarks\.\w+)\b| raw\b"
)


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    need_programs("git", "make", packages="git make")
    folder = tmp_path_factory.mktemp("alone") / "hogtrack"
    run("git", "clone", CHECKOUT, folder, cwd=CHECKOUT)
    run("make", ".venv/tools", cwd=folder)
    return folder


def blocks(page):
    for language, text in re.findall(r"^```(sh|console|python)\n(.*?)^```", page.read_text(), re.M | re.S):
        if language == "python":
            yield "python", "-c", text
            continue
        lines = re.findall(r"^\$ (.*)", text, re.M) if language == "console" else text.splitlines()
        yield "bash", "-ec", "\n".join(line for line in lines if not _NOT_RUN.search(line))


@pytest.mark.parametrize("page", PAGES)
def test_a_page_runs_from_top_to_bottom(clone, page, tmp_path):
    run("rm", "-rf", "hogtrack-out", cwd=clone)
    path = f"{clone / '.venv/bin'}{os.pathsep}{os.environ['PATH']}"
    for command in blocks(clone / page):
        run("env", *command, cwd=clone, PATH=path, HOGTRACK_LIBRARY=str(tmp_path))
    assert not run("git", "diff", "--stat", cwd=clone)
