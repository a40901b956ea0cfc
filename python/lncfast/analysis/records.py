"""Reads sequences through the same path as every command."""

from lncfast import _core
from lncfast.engine.annotation import Annotation, genome_of
from lncfast.engine.job import Job, Work
from lncfast.engine.sources import SequenceRecord, Source, Sources, StrPath
from lncfast.engine.table import Table


class Records(Work):
    """The work of `read_records`."""

    def task(self) -> _core.Task:
        return _core.record_task()


def read_records(
    source: Source | Sources,
    *,
    genome: StrPath | None = None,
    any_splice_sites: bool = False,
    threads: int | None = None,
) -> Table:
    """The columns `id`, `title` and `sequence`: the letters as typed, without layout.

    With `genome`, the source is an annotation, and the sequences are its spliced transcripts.
    `any_splice_sites` accepts a genome in which hardly any intron has canonical ends.
    """
    genome = genome_of(source, genome)
    if genome is not None:
        source = Annotation(source, genome, any_splice_sites=any_splice_sites)
    return Job(source, Records(), threads).table()


def one_sequence(sequence: str | bytes | SequenceRecord) -> str:
    """The checked letters of one sequence, which is never taken for a path."""
    return str(read_records({"sequence": sequence})["sequence"][0])
