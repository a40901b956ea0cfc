"""How well mitochondrial genes and ciliate inputs are recognised, and how often by mistake."""

import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

import numpy as np

import lncfast
from lncfast import _core

sys.path.append(str(Path(__file__).parents[1] / "recipes"))
from genetic_codes import fit_genetic_codes
from mitochondrial_genes import Gene, back_translated, random_dna, read_ants, read_known

FORMS = ("bare", "poly-A", "unstranded", "flanks", "polycistronic")
COMPLEMENT = str.maketrans("ACGT", "TGCA")
# A protein is remote if no fitted one has this share of its words of four residues.
REMOTE = 0.25


def in_form(gene: Gene, form: str, others: list[Gene], random: np.random.Generator) -> str:
    """Flanks are random DNA of the gene's own composition, which is rich in false starts."""
    shares = np.array([gene.cds.count(base) for base in "ACGT"], float)
    before, after = (
        random_dna(n, shares / shares.sum(), random) for n in random.integers(20, 200, 2)
    )
    shorter = [other.cds for other in others if len(other.cds) < len(gene.cds) / 2] or [""]
    tailed = gene.cds + "A" * 30
    return {
        "bare": gene.cds,
        "poly-A": tailed,
        "unstranded": tailed[::-1].translate(COMPLEMENT) if random.random() < 0.5 else tailed,
        "flanks": before + gene.cds + after,
        "polycistronic": shorter[random.integers(len(shorter))] + before + gene.cds + after,
    }[form]


def proteins_and_calls(
    sequences: dict[str, str], model: lncfast.Model
) -> tuple[dict[str, str], lncfast.Table]:
    """The protein of each coding record, and the table."""
    with TemporaryDirectory() as folder:
        lncfast.write_predictions(sequences, proteins=(path := Path(folder, "p.fa")), model=model)
        records = [record.split("\n") for record in path.read_text().split(">")[1:]]
    proteins = {title.split()[0]: "".join(lines) for title, *lines in records}
    return proteins, lncfast.predict(sequences, model=model)


def report(name: str, genes: list[Gene], nuclear: list[str], model: lncfast.Model) -> None:
    """A row: in each form, the shares that are found, in the right code, and exact."""
    random, cells = np.random.default_rng(1), []
    for form in FORMS:
        flips = form == "unstranded"
        sequences = {}
        for at, gene in enumerate(genes):
            sequences[f"m{at}"] = in_form(gene, form, genes, random)
            for other, text in enumerate(nuclear[10 * at % len(nuclear) :][:10]):
                flipped = text[::-1].translate(COMPLEMENT)
                sequences[f"n{at}.{other}"] = flipped if flips and other % 2 else text
        proteins, table = proteins_and_calls(sequences, model)
        codes = table["genetic_code"][np.char.startswith(table["id"].astype(str), "m")]
        own = [proteins.get(f"m{at}", "") for at in range(len(genes))]
        pairs = list(zip(genes, own, strict=True))
        found = [gene.protein[len(gene.protein) // 2 :][:15] in protein for gene, protein in pairs]
        exact = [gene.protein == protein for gene, protein in pairs]
        shares = (found, codes == [gene.code for gene in genes], exact)
        cells.append(" / ".join(f"{100 * np.mean(share):.0f}" for share in shares))
    print(f"| {name} | {len(genes)} | {' | '.join(cells)} |")


def held_out_proteins(data: Path, nuclear: list[str]) -> None:
    """Fits again without a quarter of the proteins, and makes up mRNAs for those."""

    def keeps(gene: Gene) -> bool:
        return bool(gene.cds or crc32(gene.source.encode()) % 4)

    def words(gene: Gene) -> set[str]:
        return {gene.protein[at : at + 4] for at in range(len(gene.protein) - 3)}

    default, random = lncfast.load_model("universal"), np.random.default_rng(2)
    arrays = default.arrays() | fit_genetic_codes(data, keeps)
    model = lncfast.Model.from_parts(default.header, arrays)
    known = [gene for gene in read_known(data) if gene.code != 1]
    fitted = [words(gene) for gene in known + read_ants(data, held_out=False) if keeps(gene)]
    held = [gene for gene in known if not keeps(gene)]
    remote = [g for g in held if max(len(words(g) & f) for f in fitted) < REMOTE * len(g.protein)]
    for name, genes in (
        ("Vertebrates, made-up codons", [gene for gene in held if gene.code == 2]),
        ("Invertebrates, made-up codons", [gene for gene in held if gene.code == 5]),
        ("The remote ones among both", remote),
    ):
        made_up = [gene._replace(cds=back_translated(gene, random)[0]) for gene in genes * 4]
        report(name, made_up, nuclear, model)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds transcripts/")
    data, model = parser.parse_args().data, lncfast.load_model("universal")
    tests = data / "transcripts" / "test"
    nuclear = lncfast.read_records(tests / "chicken.coding.fa.gz")["sequence"].tolist()

    print(f"| Genes | Number | {' | '.join(FORMS)} |\n|{'---|' * (len(FORMS) + 2)}")
    human = lncfast.read_records(data / "cases" / "real" / "human_mitochondrion.fa.gz")
    mrnas = [
        Gene(name, 2, "human", "M" + _core.translate(cds, 2)[1:].removesuffix("*"), cds)
        for name, cds in zip(human["id"], human["sequence"], strict=True)
        if "RNR" not in name
    ]
    report("Human", mrnas, nuclear, model)
    report("Ants of other genera", read_ants(data, held_out=True), nuclear, model)
    held_out_proteins(data, nuclear)

    for strand in ("forward", "both"):
        table = lncfast.predict(sorted(tests.glob("*.fa.gz")), strand=strand)
        other = (table["genetic_code"] != 1).sum()
        print(f"--strand {strand}: {other} of {len(table):,} test transcripts get another code")
    table = lncfast.predict(data / "other_codes" / "tetrahymena.cds.fa.gz")
    is_exact = (table["orf_start"] == 1) & (table["orf_end"] == table["length"])
    is_coding = table["label"] == "coding"
    print(f"Tetrahymena: {is_coding.mean():.1%} coding, {is_exact.mean():.1%} exact")


if __name__ == "__main__":
    main()
