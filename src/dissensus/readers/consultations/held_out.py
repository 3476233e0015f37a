"""Test votes that were kept apart from a consultation."""

from dissensus.data.consultation import Consultation
from dissensus.progress import notice
from dissensus.public import Tabular
from dissensus.readers.consultations.chosen import Parts
from dissensus.readers.consultations.read import from_tables
from dissensus.readers.consultations.spelling import Spelling
from dissensus.readers.options import Options
from dissensus.readers.reading import Reading
from dissensus.readers.tables.opening import opened
from dissensus.readers.tables.read import read_table


def read_held_out(
    origin: Tabular, consultation: Consultation, people: Tabular, spelling: Spelling
) -> Consultation:
    """The table of `people` is read again only for those who voted nowhere else."""
    reading = Reading(Options(encoding=spelling.encoding, keep_case=spelling.keep_case))
    reading.applies("encoding")
    votes = spelling.rows_of(read_table(opened(origin, reading, side=True)))
    tables = {"votes": spelling.worded(votes) if spelling.order else votes}
    test = from_tables(Parts(tables), reading, agree=spelling.agree)
    if people is not None and not {*test.participants} <= {*consultation.participants}:
        tables["participants"] = spelling.rows_of(read_table(opened(people, reading, side=True)))
        test = from_tables(Parts(tables), reading, agree=spelling.agree)
    reading.finish()
    if spelling.agree == -1:
        notice(f"{votes.name}: -1 is read as agree here too.")
    for what, count in test.source.counts.items():
        notice(f"{votes.name}: {what}: {count:,}.")
    return test
