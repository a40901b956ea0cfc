import csv
import gzip
import random

import igraph
import numpy as np
import pytest

import lncfast
from helpers import cli, fasta, refusal, rows
from limits import cap_memory
from rnas import pairs, random_rna

KNOT = "((..[[..))..]]"


def by_igraph(structure):
    n = len(structure)
    graph = igraph.Graph(n, [*{*((i, i + 1) for i in range(n - 1)), *pairs(structure)}])

    def spread(values):
        return np.mean(values), np.var(values, ddof=1) if len(values) > 1 else 0

    return [
        len(graph.articulation_points()),
        graph.average_path_length(),
        *spread(graph.betweenness()),
        *spread(graph.edge_betweenness()),
        np.mean(graph.cocitation()),
        np.mean(graph.bibcoupling()),
        *spread(graph.closeness()),
        *spread(graph.constraint()),
        np.mean(graph.degree()),
        graph.diameter(),
        0 if graph.is_tree() else graph.girth(),
        *spread(graph.coreness()),
        max(graph.coreness()),
        graph.density(),
        graph.transitivity_undirected(mode="zero"),
    ]


def any_structure(rng, length):
    """Not one that RNA would form: it may have triangles, and pairs of neighbours."""
    symbols = ["."] * length
    for opener, closer in ("()", "[]"):
        for _ in range(rng.randrange(length // 3 + 1)):
            i, j = sorted(rng.sample(range(length), 2))
            if symbols[i] == symbols[j] == ".":
                symbols[i], symbols[j] = opener, closer
    return "".join(symbols)


def test_properties_are_those_of_igraph():
    rng = random.Random(0)
    structures = [any_structure(rng, rng.randint(2, 40)) for _ in range(200)]
    structures += [*lncfast.fold([random_rna(rng, 150) for _ in range(5)])["structure"]]
    table = lncfast.graph_properties(structures=structures)
    assert table["transitivity"].max() > 0
    expected = [by_igraph(structure) for structure in structures]
    np.testing.assert_allclose(table.matrix, expected, rtol=1e-6, atol=1e-12)


def test_the_printed_table_matches_the_stored_oracle(shared):
    file = shared / "structures" / "graph_properties_igraph.tsv"
    printed = rows(cli("features", "--graph", "--structures", file).stdout)
    with file.open() as text:
        for ours, theirs in zip(printed, csv.DictReader(text, delimiter="\t"), strict=True):
            assert ours.pop("id") == theirs["id"]
            for name, value in ours.items():
                assert float(value) == pytest.approx(float(theirs[name]), rel=1e-6, abs=1e-12)


@pytest.mark.parametrize("layout", ["vienna", "tsv"])
def test_folding_first_gives_the_same_table(layout, example):
    text = fasta({name: sequence[:90] for name, sequence in example.items()}).encode()
    folded = cli("fold", "-", "--format", layout, input=text).stdout
    given = cli("features", "--graph", "--structures", "-", input=gzip.compress(folded)).stdout
    assert given == cli("features", "--graph", "-", input=text).stdout


@pytest.mark.parametrize(
    "text",
    [
        f"{KNOT}\n",
        f"\ufeff>a title\r\n{KNOT}\r\n\r\n",
        f">a\rGGAACCAACCAAGG\r{KNOT}",
        f"GGAACCAACCAAGG\n{KNOT} ( -1.20)\n.............. [ -2.00]\n frequency of mfe 0.1\n",
        ">a\nGGAACCA\nACCAAGG\n((..[[.\n.))..]]\n",
        "#Name: a\n<<,,AA__>>::aa\n",
        f"Structure\tnote\n{KNOT}\tx\n",
    ],
)
def test_structure_files_as_programs_write_them(text, tmp_path):
    (tmp_path / "in.dbn").write_bytes(text.encode())
    table = lncfast.graph_properties(structures=str(tmp_path / "in.dbn"))
    assert table.matrix.tolist() == lncfast.graph_properties(structures=KNOT).matrix.tolist()


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (">a\n(.)\n>b\n((.)\n", "line 3: record \"b\": '(' at position 1 is never closed"),
        (">a\nACGU\n(.)\n", "4 bases but 3 dots and brackets"),
        (">a\nACGU\n>b\nACGU\n", "a sequence without a structure"),
        (">a\n(.?)\n", "'?' at position 3 is no dot or bracket"),
    ],
)
def test_a_bad_structure_is_named(text, fault):
    assert fault in refusal("features", "--graph", "--structures", "-", input=text.encode())


def test_too_long_a_structure_has_no_properties():
    table = lncfast.graph_properties(structures={"long": "." * 10_001, "one": "."})
    assert np.isnan(table.matrix[0]).all()
    assert not table.matrix[1].any()


def test_the_longest_structure_is_read_and_one_more_symbol_is_not(tmp_path):
    (path := tmp_path / "in.dbn").write_text(f">a\n{'A' * 200_000}\n{'.' * 200_000}\n")
    assert len(lncfast.graph_properties(structures=path)) == 1
    assert len(lncfast.graph_properties(structures=["." * 200_000])) == 1
    path.write_text(f"(.)\n{'.' * 200_001}\n")
    for structures in (path, ["(.)", "." * 200_001]):
        with pytest.raises(lncfast.InputError, match='record "1" is longer than the limit'):
            lncfast.graph_properties(structures=structures)


@pytest.mark.parametrize(
    ("start", "repeated"),
    [
        (b"", b"("),
        (b">", b"title"),
        (b">a\n", b"((((((((\n"),
        (b">a\n", b"ACGUACGU\n"),
        (b"id\tstructure\na\t", b"."),
    ],
)
def test_an_endless_structure_is_refused_under_a_memory_cap(start, repeated):
    gigabyte = gzip.compress(start) + gzip.compress(repeated * (2**20 // len(repeated))) * 1000
    command = ["features", "--graph", "--structures", "-", "-t", 2]
    assert "longer than the limit" in refusal(*command, input=gigabyte, preexec_fn=cap_memory)


def test_a_large_file_of_structures_is_read_under_a_memory_cap():
    packed = gzip.compress(b">a " + b"title" * 10_000 + b"\n((...))\n") * 8000
    command = ["features", "--graph", "--structures", "-", "-t", 2]
    assert len(rows(cli(*command, input=packed, preexec_fn=cap_memory).stdout)) == 8000
