"""Files that other programs write or read, with each format's reader beside its writer.

`reading.read_logs` imports files, and `writing.WRITERS` exports a run. They import the formats'
folders, which import `common`.

To add an importer, put one file in this folder that defines `FORMAT`. No list names it, and it is
tried before the formats in the subfolders. This one reads lines of `{"ticket", "turns"}`:

    from pydantic import BaseModel

    from vitascope._formats.common.conversation import episode_of
    from vitascope._formats.common.importer import Episode, Format, each_record
    from vitascope._formats.common.records import Problems, Record

    class Ticket(BaseModel):
        ticket: str
        turns: list[tuple[bool, str]]

    def read(record: Record, problems: Problems) -> Episode:
        row = Ticket.model_validate(record.value)
        said = [{"role": "assistant" if bot else "user", "content": t} for bot, t in row.turns]
        return episode_of(record, {"id": row.ticket, "messages": said}, problems)

    FORMAT = Format("support tickets", lambda value: "ticket" in value, each_record(read))

A record is a line of JSON Lines, an item of an array or the file's one object. Raise `ValueError`
for a bad one, as pydantic does: it is reported with its place, and the import goes on.
"""
