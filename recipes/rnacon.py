"""Rebuilds the shipped model `rnacon`."""

import lncfast
from lncfast.training.coding.rnacon import fit_rnacon
from lncfast.training.coding.trainer import finish
from rfam import read_ncrnas, read_rfam_and_mrnas
from shipping import SPECIES, panel, read_command_line, ship, test_figures

ABOUT = """
RNAcon's SVM on 3-mer shares, which tells mRNAs from short structured ncRNAs but not from lncRNAs.
It follows Panwar et al. (2014): a radial kernel with gamma 0.01 on percentages, C 6, and errors on
ncRNAs weighted 2.

The ncRNAs are from Rfam (CC0), without the elements that lie inside mRNAs, by a model-labelled map
of families to classes. The mRNAs are from GENCODE, Ensembl, RefSeq, FlyBase, TAIR and Phytozome.
"""

if __name__ == "__main__":
    folder, settings = read_command_line(__doc__)
    data = read_rfam_and_mrnas(folder)
    # These classes part so well that there are few support vectors, and no need to sample.
    model = finish(fit_rnacon(data, settings, most=len(data)), data, settings, "rnacon").model
    mrnas, lncrnas = zip(*(panel(folder, species) for species in SPECIES), strict=True)
    known, new = (
        list(read_ncrnas(folder / "rna_classes" / f"test_{kind}_families.fa.gz")[0])
        for kind in ("known", "new")
    )
    others = {"Rfam, known families": known, "Rfam, new families": new, "lncRNAs": lncrnas}
    tests = {
        f"mRNAs against {name}": lncfast.evaluate(mrnas, source, model=model, strand="forward")
        for name, source in others.items()
    }
    ship(model, ABOUT, test_figures(tests))
