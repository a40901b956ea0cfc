"""Made-up mRNAs of one mitochondrial protein, NADH dehydrogenase 3, in a human and in a fly."""

import random
from typing import NamedTuple

from Bio.Data.CodonTable import unambiguous_dna_by_id


class Gene(NamedTuple):
    code: int
    start: str
    protein: str
    stop: str
    # How often the species ends a codon in A, C, G and T.
    third_bases: tuple[int, int, int, int]

    @property
    def cds(self):
        rng, meanings = random.Random(0), unambiguous_dna_by_id[self.code].forward_table

        def codon(residue):
            codons = [codon for codon, meaning in meanings.items() if meaning == residue]
            return rng.choices(codons, [self.third_bases["ACGT".index(c[2])] for c in codons])[0]

        return "".join([self.start, *map(codon, self.protein[1:]), self.stop])

    @property
    def mrna(self):
        return self.cds + "A" * 25


ND3 = {
    "human_nd3": Gene(
        2,
        "ATA",
        "MNFALILMINTLLALLLMIITFWLPQLNGYMEKSTPYECGFDPMSPARVPFSMKFFLVAITFLLFDLEIALLLPLPWALQTTNLPLMVMS"
        "SLLLIIILALSLAYEWLQKGLDWTE",
        "TAA",
        (38, 43, 4, 15),
    ),
    "fly_nd3": Gene(
        5,
        "ATT",
        "MFSIIFIALLILLITTIVMFLASILSKKALIDREKSSPFECGFDPKSSSRLPFSLRFFLITIIFLIFDVEIALILPMIIIMKYSNIMIWT"
        "ITSIIFILILLIGLYHEWNQGMLNWSN",
        "TAA",
        (46, 3, 2, 49),
    ),
}
