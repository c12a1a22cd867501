"""A run in the formats that other programs read. Each is written trial by trial."""

from vitascope._formats.exports.jsonl import write_jsonl
from vitascope._formats.exports.junit import write_junit
from vitascope._formats.exports.trials_csv import write_csv
from vitascope._formats.exports.vitabench import write_vitabench

WRITERS = {
    "jsonl": write_jsonl,
    "csv": write_csv,
    "junit": write_junit,
    "vitabench": write_vitabench,
}
