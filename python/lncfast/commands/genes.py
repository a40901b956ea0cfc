"""The table of genes and their count, from the core's streams."""

from array import array

from lncfast import _core
from lncfast.analysis.predict import Prediction
from lncfast.engine.outputs import Output


class GeneTable:
    """The core gives a row for each run of a gene's isoforms, which a FASTA file may scatter."""

    def __init__(self, output: Output, work: Prediction) -> None:
        self._output = output
        self._counts: dict[bytes, bytes] = {}
        columns = _core.gene_columns(work.genome is not None, work.reference is not None)
        output.write(("\t".join(columns) + "\n").encode())

    def read(self, rows: bytes, may_be_scattered: bool) -> None:
        if not may_be_scattered:
            self._output.write(rows)
            return
        for row in rows.splitlines():
            gene, _, counts = row.partition(b"\t")
            if earlier := self._counts.get(gene):
                pairs = zip(earlier.split(), counts.split(), strict=True)
                counts = b"\t".join(b"%d" % (int(one) + int(other)) for one, other in pairs)
            self._counts[gene] = counts

    def finish(self) -> None:
        self._output.write(b"".join(b"%s\t%s\n" % row for row in self._counts.items()))


class LncrnaGenes(set[int]):
    """The core's numbers of the genes that have a lncRNA, without an annotation."""

    def read(self, numbers: bytes) -> None:
        self.update(array("Q", numbers))
