import os
import shlex
import subprocess
import sys

from helpers import EXAMPLE, LNCFAST, ROOT, cli, read_fasta, rows


def test_the_example_workflow(tmp_path):
    # The workflow must find this interpreter's lncfast, whatever else is on the path.
    command = tmp_path / "lncfast"
    command.write_text(f'#!/bin/sh\nexec {shlex.join(LNCFAST)} "$@"\n')
    command.chmod(0o755)
    environment = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "XDG_CACHE_HOME": str(tmp_path)}
    snakemake = [sys.executable, "-m", "snakemake", "-s", ROOT / "examples/Snakefile", "-c", "2"]
    subprocess.run(snakemake, cwd=tmp_path, env=os.environ | environment, check=True)

    results = tmp_path / "results"
    assert (results / "human.calls.tsv").read_bytes() == cli(
        "predict", EXAMPLE, "--select-lncrnas"
    ).stdout
    for sample in ("human", "trinity"):
        classes = rows((results / f"{sample}.classes.tsv").read_bytes())
        lncrnas = list(read_fasta(results / f"{sample}.lncrna.fa"))
        assert [row["id"] for row in classes] == lncrnas != []
