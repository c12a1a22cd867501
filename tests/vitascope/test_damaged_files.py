"""Damage that once hung a reader, crashed it, or was let through."""

import json

import pytest
from google.protobuf.json_format import MessageToDict

from judge_service.labels.gold import read_gold_labels
from tests.support import authored, shops
from vitascope._core.errors import InputError
from vitascope._io.certificates import read_certificates
from vitascope._tasks import load_tasks

REFERENCE = json.dumps(MessageToDict(shops.reference(1, True)))


@pytest.mark.parametrize("key", ["[", "a[b", "[]", "x" * 5000], ids=lambda key: key[:4])
def test_a_key_that_looks_like_a_place_is_named_briefly(tmp_path, key):
    (tmp_path / "t.json").write_text(json.dumps(authored.task(**{key: 1})))
    with pytest.raises(InputError, match="unknown key") as caught:
        load_tasks([tmp_path / "t.json"])
    assert len(str(caught.value)) < 1000


@pytest.mark.parametrize(
    ("right", "wrong", "problem"),
    [
        ('"OUTCOME_OK"', "-1", r"trajectory.steps\[1\].outcome: unknown value '-1'"),
        ('"ORIGIN_PERSON"', "true", "origin: unknown value"),
        ('"ORIGIN_PERSON"', "1e999", "origin: unknown value"),
        ('"ORIGIN_PERSON"', '"PERSON"', "did you mean 'ORIGIN_PERSON'"),
        ('"fails": true', '"fails": true, "fails": false', "'fails' appears twice"),
        ('"fails": true', '"weight": true', "weight: expected a number"),
        ('"fails": true', '"criterion": 3', "criterion: expected an object"),
        ('"fails"', '"\\ud83d"', "unknown key"),
    ],
)
def test_a_bad_value_in_references_is_named(tmp_path, right, wrong, problem):
    (tmp_path / "r.jsonl").write_text(REFERENCE.replace(right, wrong, 1))
    with pytest.raises(InputError, match=f"r.jsonl, line 1: .*{problem}"):
        read_gold_labels([tmp_path / "r.jsonl"])


@pytest.mark.parametrize(
    ("fields", "problem"),
    [({"threshold": 10**400}, "too large"), ({"signal": {"kind": []}}, "signal.kind: unknown")],
)
def test_a_bad_value_in_a_certificate_is_named(tmp_path, fields, problem):
    (tmp_path / "c.json").write_text(json.dumps({"format_version": 1} | fields))
    with pytest.raises(InputError, match=f"c.json: .*{problem}"):
        read_certificates(tmp_path)
