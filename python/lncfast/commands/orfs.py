"""`lncfast orfs`: the table of ORFs, and the files that TransDecoder writes."""

from typing import Annotated, Any, TypedDict, Unpack

from lncfast.analysis.orfs import OrfListing, OrfOptions
from lncfast.engine.job import TABLE, Job, Progress, Summary
from lncfast.engine.sources import Source, StrPath


class OrfFiles(TypedDict, total=False):
    """The keywords of `write_orfs` that each take the path of a further file."""

    proteins: Annotated[StrPath | None, "FASTA of the proteins, as TransDecoder's .pep"]
    cds: Annotated[StrPath | None, "FASTA of their coding sequences"]
    gff3: Annotated[StrPath | None, "each ORF as a gene with its CDS and UTRs"]
    bed: Annotated[StrPath | None, "each ORF as the thick part of its transcript"]


class WriteOrfOptions(OrfOptions, OrfFiles):
    """The further keywords of `write_orfs`."""


ORF_FILES = {name: hint.__metadata__[0] for name, hint in OrfFiles.__annotations__.items()}
_FIRST_LINES = {"gff3": b"##gff-version 3\n", "bed": b"track name='lncfast orfs'\n"}


def write_orfs(
    source: Source,
    output: StrPath | None = None,
    *,
    genome_coordinates: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[WriteOrfOptions],
) -> Summary:
    """Like `orfs`, into files and in bounded memory: this is `lncfast orfs`.

    `output` gets the table, and `OrfFiles` lists the keywords for the other files. With
    `genome_coordinates` and an annotation, GFF3 and BED place the ORFs on the genome.
    """
    settings: dict[str, Any] = dict(options)
    files = {name: path for name in ORF_FILES if (path := settings.pop(name, None)) is not None}
    work = OrfListing.of(
        source, settings | {"genome_coordinates": genome_coordinates, "streams": (*files,)}
    )
    job = Job(work.calling.sources(source), work, threads, progress=progress)
    with job.open_outputs({TABLE: output, **files}) as outputs:
        for name in outputs.keys() & _FIRST_LINES:
            outputs[name].write(_FIRST_LINES[name])
        return job.write(outputs)
