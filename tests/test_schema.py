"""docs/result.schema.json describes what `track` writes."""

import json

import msgspec
import pytest
from videos import ROOT, SAMPLE

from hogtrack import Result, analyze

SCHEMA = json.loads((ROOT / "docs/result.schema.json").read_text())


@pytest.fixture(scope="module")
def validator():
    jsonschema = pytest.importorskip("jsonschema")
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    return jsonschema.Draft202012Validator(SCHEMA)


@pytest.fixture
def stored():
    return json.loads((ROOT / "tests/fixtures/format-1/swing/result.json").read_text())


def test_the_schema_is_current():
    assert msgspec.json.schema(Result) == SCHEMA, "docs/results.md has the command that writes it again"


def test_a_new_result_and_an_old_one_are_valid(validator, stored):
    for result in json.loads(msgspec.json.encode(analyze(SAMPLE))), stored:
        assert result["swings"] and list(validator.iter_errors(result)) == []


def test_later_fields_are_allowed_and_wrong_values_are_not(validator, stored):
    swing = stored["swings"][0]
    for part in stored, stored["video"], swing, swing["frames"][0], swing["frames"][0]["hands"]:
        part["added_later"] = 1
    assert validator.is_valid(stored)
    swing["frames"][0]["hands"]["state"] = "guessed"
    assert not validator.is_valid(stored)
