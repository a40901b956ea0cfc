"""Rebuilds the shipped model `lncrnapred`."""

import lncfast
from lncfast.training.coding.trainer import finish, fit_method
from shipping import SPECIES, panel, read_command_line, ship, test_figures
from transcripts import read_transcripts

ABOUT = """
LncRNApred's random forest, trained on human transcripts. It follows Pian et al. (2016): a
self-organising map draws about 2,000 transcripts of each class, the feature score criterion picks
30 of 89 features, and 300 trees vote. A transcript whose longest complete ORF is under 54 nt is
non-coding. Use it to compare with the paper: it misses partial and short ORFs.

The transcripts and their labels are from GENCODE, Ensembl, RefSeq and the Human Body Map.
"""

if __name__ == "__main__":
    folder, settings = read_command_line(__doc__)
    data, _ = read_transcripts(folder / "transcripts" / "train", "human")
    model = finish(fit_method(data, settings, "lncrnapred"), data, settings, "lncrnapred").model
    tests = {s: lncfast.evaluate(*panel(folder, s), model=model, strand="forward") for s in SPECIES}
    ship(model, ABOUT, test_figures(tests))
