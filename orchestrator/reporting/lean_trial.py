"""Reading very many stored trials quickly, by giving protobuf another schema for the same bytes.

The schemas are derived from the contracts', so they follow any change to those.
"""

from collections.abc import Iterable
from typing import Any

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as _Field
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from vitascope.v1.orchestrator_pb2 import Trial
from vitascope.v1.trajectory_pb2 import RoleUsage, Usage

_PACKAGE = "vitascope.lean"
_UNPARSED = ("task", "usage", "duration", "signal_standings")


def _derive() -> dict[str, Any]:
    contract = Trial.DESCRIPTOR.file
    file = FileDescriptorProto(name="vitascope/lean.proto", package=_PACKAGE, syntax="proto3")
    file.dependency.extend(each.name for each in (contract, *contract.dependencies))
    for original in (Trial, RoleUsage, Usage):
        original.DESCRIPTOR.CopyToProto(file.message_type.add())
    trial, role_usage, usage = file.message_type
    for field in trial.field:
        if field.name in _UNPARSED:
            field.type, field.label = _Field.TYPE_BYTES, _Field.LABEL_OPTIONAL
            field.ClearField("type_name")
    for field in role_usage.field:
        field.type_name = f".{_PACKAGE}.Usage"
    for field in usage.field:
        field.label = _Field.LABEL_REPEATED
        field.ClearField("proto3_optional")
        field.ClearField("oneof_index")
    usage.ClearField("oneof_decl")
    added = descriptor_pool.Default().AddSerializedFile(file.SerializeToString())
    kinds = added.message_types_by_name.items()
    return {name: message_factory.GetMessageClass(kind) for name, kind in kinds}


_DERIVED = _derive()
LeanTrial: Any = _DERIVED["Trial"]
"""A `Trial` whose `_UNPARSED` fields are bytes. Those of `signal_standings` are one a signal."""


def as_trial(lean: LeanTrial) -> Trial:
    return Trial.FromString(lean.SerializeToString())


def add_usages(total: RoleUsage, serialized: Iterable[bytes]) -> None:
    """Messages that are joined are merged, so each repeated field gathers a column of numbers."""
    for role, columns in _DERIVED["RoleUsage"].FromString(b"".join(serialized)).ListFields():
        spent = getattr(total, role.name)
        for field, column in columns.ListFields():
            setattr(spent, field.name, getattr(spent, field.name) + sum(column[:]))
