"""`lncfast catalogue`: a run of `predict` with everything written, into one folder."""

from typing import Unpack

from lncfast.analysis.predict import CatalogueOptions
from lncfast.commands.predict import write_run
from lncfast.engine.annotation import genome_of
from lncfast.engine.job import TABLE, Progress, Summary
from lncfast.engine.outputs import new_folder
from lncfast.engine.sources import Source, Sources, StrPath
from lncfast.errors import UsageError

_FILES = {
    "lncrna": "lncrnas.fa",
    "proteins": "proteins.fa",
    TABLE: "transcripts.tsv",
    "genes": "genes.tsv",
    "summary": "summary_mqc.json",
    "report": "report.html",
}
_FILES_ON_A_GENOME = {"lncrna_gtf": "lncrnas.gtf", "lncrna_bed": "lncrnas.bed"}


def catalogue(
    source: Source,
    output: StrPath,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
    **options: Unpack[CatalogueOptions],
) -> Summary:
    """Writes an assembly's lncRNAs, proteins, tables and report: this is `lncfast catalogue`.

    `output` is a new or empty folder, which appears whole or not at all.
    """
    from lncfast.reports.catalogue import CatalogueReport

    settings = {**options, "genome": genome_of(source, options.get("genome"))}
    has_genome = settings["genome"] is not None
    files = _FILES | _FILES_ON_A_GENOME if has_genome else _FILES
    sources = source if has_genome else Sources(source)
    if isinstance(sources, Sources) and len(sources.paths) > 1:
        raise UsageError("a catalogue is of one assembly; merge the files, or make one of each")
    with new_folder(output) as folder:
        paths = {name: folder / file for name, file in files.items()}
        return write_run(sources, paths, settings, CatalogueReport(), threads, progress)
