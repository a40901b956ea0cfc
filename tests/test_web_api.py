import asyncio
import bz2
import gzip
import io
import lzma
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import openpyxl
import pytest
from fastapi.testclient import TestClient

import lncfast
from helpers import EXAMPLE, cli, fasta, refusal, reverse_complement
from lncfast.web import Limits, create_app, uploads
from serving import server

TYPED = {"content-type": "text/plain"}
ODD_IDS = ["=1+1", "<b>x</b>", "<r><t>x</t></r>", "SEPT2", "007", "http://x", "@a", 'a"b,c', "é"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def api(folder):
    options = "--max-upload", 20, "--allow-host", "lab.test"
    with (
        server(folder, *options) as (_, address),
        httpx2.Client(base_url=f"{address}api", timeout=60, trust_env=False) as client,
    ):
        yield client


def submit(api, content, headers=None, state="done", **query):
    job = api.post("jobs", content=content, headers=headers, params={"wait": 60, **query}).json()
    assert job["state"] == state, job
    return job


def cells(api, job, **query):
    found = api.get(f"jobs/{job['id']}/rows", params=query).json()
    return [row["cells"] for row in found["rows"]]


def download(api, job, name):
    return api.get(f"jobs/{job['id']}/files/{name}").raise_for_status().content


def limited(**limits):
    return TestClient(create_app(limits=Limits(**limits)), "http://localhost/api")


def test_rows_and_files_are_the_command_lines(api, tmp_path):
    files = "--lncrna", tmp_path / "lncrna.fa", "--proteins", tmp_path / "proteins.fa"
    table = cli("predict", EXAMPLE, "-m", "lncrnapred", "--strand", "both", *files).stdout
    job = submit(api, EXAMPLE.read_bytes(), model="lncrnapred", strand="both")
    assert cells(api, job) == [line.split("\t") for line in table.decode().splitlines()[1:]]
    assert job["counts"]["coding"] == table.count(b"\tcoding\t")
    assert download(api, job, "calls.tsv") == table
    for name in ("lncrna.fa", "proteins.fa"):
        assert download(api, job, name) == (tmp_path / name).read_bytes() != b""
    assert download(api, job, "report.html").count(b"<img") == 4


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_compressed_uploads_give_the_same_rows(api, pack):
    plain = EXAMPLE.read_bytes()
    assert cells(api, submit(api, pack(plain))) == cells(api, submit(api, plain))


def test_awkward_files_end_as_on_the_command_line(api, shared, tmp_path):
    for path in (shared / "awkward").glob("*.f[aq]*"):
        job = api.post("jobs?wait=60", content=path.read_bytes()).json()
        try:
            done = lncfast.write_predictions(path, tmp_path / "t.tsv", select_lncrnas=True)
        except lncfast.InputError as error:
            assert job["error"] == str(error).replace(str(path), "input")
            continue
        if done.counts["records"]:
            assert download(api, job, "calls.tsv") == (tmp_path / "t.tsv").read_bytes(), path
        else:
            assert "holds no sequence" in job["error"]


def test_typed_sequences_need_no_title(api, example):
    sequence = example["NM_080879"]
    expected = cells(api, submit(api, f">sequence\n{sequence}"))
    numbered = "".join(f"{at + 1:>9} {sequence[at : at + 60]}\r\n" for at in range(0, 1400, 60))
    for text in (sequence, f"\n {sequence.lower().replace('t', 'u')} \n\n", numbered):
        assert cells(api, submit(api, text, TYPED)) == expected
    for text, cause in (
        (f"{sequence}\n\n{sequence}", "may be several sequences"),
        (f"{sequence}\n{sequence[:900]}\n", "may be several sequences"),
        (f"BRCA1\n{sequence}", "looks like a name"),
        (f"GATA3\n{numbered}", "looks like a name"),
        (f"CAT\t{sequence}", "looks like a name"),
        ("A549", "a gene's name"),
    ):
        assert cause in submit(api, text, TYPED, "failed")["error"]


def test_sorting_filtering_and_paging(api, example):
    job = submit(api, fasta({"empty": "", **example}))
    rows = cells(api, job)
    for way in (1, -1):
        by_probability = cells(api, job, sort="coding_probability", descending=way < 0)
        assert by_probability == [*sorted(rows[1:], key=lambda r: way * float(r[3])), rows[0]]
    assert cells(api, job, sort="length") == sorted(rows, key=lambda row: int(row[1]))
    assert cells(api, job, sort="id", descending=True) == sorted(rows, reverse=True)
    wanted = [row for row in rows if row[0].startswith("NR_1") and row[2] == "noncoding"]
    assert cells(api, job, search="nr_1", label="noncoding", offset=1, limit=3) == wanted[1:4]
    assert cells(api, job, confidence="low") == [row for row in rows if row[4] == "low"]


def test_a_row_is_explained_on_the_strand_of_its_run(api, example):
    flipped = reverse_complement(example["NM_080879"])
    job = submit(api, fasta([("a twin", flipped), *example.items(), ("a gap", "N" * 50)]))
    row = f"jobs/{job['id']}/rows/0"
    found = api.get(row).json()
    assert found["title"] == "a twin" and found["cells"]["strand"] == "+"
    assert found["chosen_orf"]["frame"] > 0
    assert found["chosen_orf"]["start"] == int(found["cells"]["orf_start"])
    assert "period 3: SNR" in api.get(f"{row}/plots/spectrum.svg").text
    assert api.get(f"jobs/{job['id']}/rows/41").json().keys() == {"title", "cells", "reasons"}


def test_structures_are_drawn_up_to_a_length(api, example):
    lncrna = example["NR_110654"]
    job = submit(api, fasta({"usual": lncrna, "long": lncrna * 40, "gap": "NN"}))
    usual, long, gap = (f"jobs/{job['id']}/rows/{row}" for row in range(3))
    assert api.get(f"{usual}/structure").json()["structure"] == lncfast.fold([lncrna]).structure[0]
    assert "base pair" in api.get(f"{usual}/plots/structure.svg").text
    assert api.get(f"{long}/structure").json()["structure"] is None
    assert api.get(f"{long}/plots/structure.svg").status_code == 404
    assert api.get(f"{gap}/structure").json()["probability"] is None
    huge = submit(api, fasta({"huge": lncrna * 1000}))
    assert "up to 500,000 nt" in api.get(f"jobs/{huge['id']}/rows/0").json()["error"]


def test_ids_stay_text_in_the_spreadsheet(api, example):
    job = submit(api, fasta([*((name, example["NM_080879"]) for name in ODD_IDS), ("e", "")]))
    sheet = openpyxl.load_workbook(io.BytesIO(download(api, job, "calls.xlsx"))).active
    header, *rows, empty = sheet.iter_rows()
    assert [(row[0].value, row[0].data_type) for row in rows] == [(n, "s") for n in ODD_IDS]
    assert header[3].value == "coding_probability" and empty[3].value is None
    assert rows[0][3].value == float(cells(api, job)[0][3])


def test_a_request_names_no_path(api, folder, tmp_path):
    (own := tmp_path / "own.fa").write_text(">own\nACGT\n")
    lncfast.load_model("lncrnapred").save(model := tmp_path / "own.model")
    submit(api, str(own), TYPED, "failed")
    assert str(folder) not in submit(api, str(own), None, "failed")["error"]
    assert api.post("jobs", content=b">a\nACGT", params={"model": str(model)}).status_code == 400
    job = submit(api, b">a\nACGT", name=f"{tmp_path}/a\r\nb.fa")
    answer = api.get(f"jobs/{job['id']}/files/calls.tsv")
    assert answer.headers["content-disposition"].endswith("''a%0D%0Ab.calls.tsv")
    assert api.get(f"jobs/{job['id']}/files/sequences.fa").status_code == 404
    assert sorted(tmp_path.iterdir()) == [own, model]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"origin": "http://other.test"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
        ({"host": "other.test", "origin": "http://other.test"}, 403),
        ({"host": "lab.test:80", "origin": "http://lab.test:80"}, 201),
        ({"host": "lab.test:80", "origin": "http://lab.test:81"}, 403),
        ({"host": "localhost", "origin": "http://localhost:81"}, 403),
        ({"host": "lab.test", "origin": "http://lab.test:81", "sec-fetch-site": "same-site"}, 403),
        ({"origin": "http://lab.test:81"}, 403),
        ({"origin": "http://other.test", "x-requested-with": "lncfast"}, 403),
        # As proxies pass requests on: without the port, or with our own address as the host.
        ({"host": "lab.test", "origin": "https://lab.test:8443"}, 201),
        ({"origin": "https://lab.test:8443", "sec-fetch-site": "same-origin"}, 201),
        ({"origin": "http://lab.test:8080", "x-requested-with": "lncfast"}, 201),
    ],
)
def test_other_sites_are_refused(api, headers, status):
    assert api.post("jobs", content=b">a\nACGT", headers=headers).status_code == status


def test_bad_requests_get_one_line(api):
    job = "jobs/" + submit(api, b">a\nA")["id"]
    for answer, status, cause in (
        (api.post("jobs?strand=up"), 400, "strand"),
        (api.post("jobs", files={"file": b">a"}), 415, "--data-binary"),
        (api.get(f"{job}/rows?sort=colour"), 400, "no such column"),
        (api.get(f"{job}/rows/1"), 404, "no such row"),
        (api.get(f"{job}/rows/-1"), 404, "no such row"),
        (api.get("jobs/unknown"), 404, "expired"),
    ):
        assert answer.status_code == status and cause in answer.json()["error"]
    assert "/api/jobs/{job_id}/rows" in api.get("openapi.json").json()["paths"]


def test_a_large_upload_is_refused_before_it_is_sent(api):
    with socket.create_connection((api.base_url.host, api.base_url.port), 20) as connection:
        connection.sendall(
            b"POST /api/jobs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 20000001\r\n\r\n"
        )
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_limits_hold_for_streams_and_archives():
    with limited(upload_bytes=1000, unpacked_bytes=10_000, records=50) as api:
        assert api.post("jobs", content=iter([b">a\n", b"A" * 1000])).status_code == 413
        for content, cause in ((b">a\nA\n" * 51, "50 records"), (b">a\n" + b"A" * 10**5, "unpack")):
            assert cause in submit(api, gzip.compress(content), state="failed")["error"]
        assert list(api.app.state.uploads.folder.iterdir()) == []
    with limited(running_jobs=0) as api:
        assert api.post("jobs", content=b">a\nA").status_code == 429


def with_uploads(scenario, **limits):
    """Runs `scenario(post)`, where `post(body)` starts an upload and gives its task."""

    async def run():
        app = create_app(limits=Limits(**limits))
        client = httpx2.AsyncClient(transport=httpx2.ASGITransport(app))
        address = "http://localhost/api/jobs?wait=60"
        async with asyncio.timeout(60), app.router.lifespan_context(app), client:
            await scenario(lambda body: asyncio.create_task(client.post(address, content=body)))
            return len(list(app.state.uploads.folder.iterdir()))

    return asyncio.run(run())


async def trickle(pause):
    yield b">a\n"
    while True:
        await asyncio.sleep(pause)
        yield b"A"


@pytest.mark.parametrize("pause", [0.01, 1000])
def test_a_stalled_upload_is_dropped(pause):
    async def scenario(post):
        answer = await post(trickle(pause))
        assert answer.status_code == 408 and "stalled" in answer.json()["error"]

    assert with_uploads(scenario, stalled_seconds=0.2) == 0


def test_a_stalled_upload_gives_its_place_to_a_new_one_and_a_moving_one_keeps_it():
    async def scenario(post):
        is_over = asyncio.Event()

        async def steady():
            while not is_over.is_set():
                yield b">a\n" + b"A" * 40_000 + b"\n"
                await asyncio.sleep(0.05)

        moving, stalled = post(steady()), post(trickle(1000))
        while not stalled.done():
            await asyncio.sleep(0.1)
            answer = await post(b">a\nACGT")
        is_over.set()
        assert [a.status_code for a in (answer, await stalled, await moving)] == [201, 408, 201]

    assert with_uploads(scenario, running_jobs=2, stalled_seconds=1000) == 2


@pytest.mark.parametrize(
    ("limits", "left"),
    [
        ({"idle_seconds": 0}, 0),
        ({"kept_jobs": 1}, 1),
        ({"kept_bytes": 9}, 1),
        ({"kept_records": 1}, 1),
    ],
)
def test_results_expire(limits, left):
    with limited(**limits) as api:
        jobs = [submit(api, b">a\nACGT")["id"] for _ in range(2)]
        api.portal.call(api.app.state.uploads.sweep)
        assert [path.name for path in api.app.state.uploads.folder.iterdir()] == jobs[2 - left :]
        assert api.get(f"jobs/{jobs[0]}").status_code == 404


def test_uploads_and_results_are_deleted(api, folder):
    job = submit(api, EXAMPLE.read_bytes())
    (kept,) = folder.glob(f"*/{job['id']}")
    assert sorted(path.name for path in kept.iterdir()) == ["calls.tsv", "sequences.fa"]
    assert kept.parent.stat().st_mode & 0o077 == 0
    api.delete(f"jobs/{job['id']}").raise_for_status()
    assert not kept.exists()


def test_a_closed_terminal_leaves_nothing_and_an_own_model_comes_first(tmp_path):
    lncfast.load_model("lncrnapred").changed(name="mine").save(model := tmp_path / "my.model")
    with (
        server(tmp_path, "-m", model) as (process, address),
        httpx2.Client(base_url=f"{address}api", timeout=60, trust_env=False) as api,
    ):
        assert address.startswith("http://127.0.0.1:")
        assert submit(api, EXAMPLE.read_bytes())["model"] == "mine"
        assert "already in use" in refusal("serve", "--port", api.base_url.port)
        process.send_signal(signal.SIGHUP)
        process.wait(30)
    assert list(tmp_path.iterdir()) == [model]


def test_long_work_holds_up_no_other_request(example, monkeypatch):
    write, is_released = uploads.write_run, []

    def slow_if_large(source, *others):
        while source.stat().st_size > 100_000 and not is_released:
            time.sleep(0.01)
        return write(source, *others)

    monkeypatch.setattr(uploads, "write_run", slow_if_large)
    with limited() as api:
        try:
            large = [submit(api, EXAMPLE.read_bytes() * 5, None, "running", wait=0) for _ in "abc"]
            assert submit(api, example["NM_080879"], TYPED)["counts"]["coding"] == 1
            assert api.get(f"jobs/{large[0]['id']}/rows").status_code == 409
            api.delete(f"jobs/{large[0]['id']}").raise_for_status()
        finally:
            is_released.append(True)
        assert api.get(f"jobs/{large[2]['id']}?wait=60").json()["counts"]["records"] == 200


def test_an_annotation_needs_a_genome_that_fits_the_body(api):
    gff3 = b"##gff-version 3\nc\t.\tCDS\t1\t9\t.\t+\t0\tID=t\n"
    assert "needs its genome" in api.post("jobs?wait=60", content=gff3).json()["error"]
    assert api.post("jobs?genome_bytes=999", content=gff3).status_code == 400
    query = "jobs?wait=60&genome_name=hg.fa&genome_bytes=4"
    assert api.post(query, content=gff3 + b"ACGT").json()["error"].startswith("hg.fa: this is not")
    job = api.post("jobs?wait=60", content=gff3 + b"##FASTA\n>c\nATGGCCTAA\n").json()
    assert job["counts"]["genes"] == 1 and "lncrna.bed" in job["files"]


def test_a_report_names_the_uploaded_file(api):
    job = api.post("jobs?wait=60&name=<liver>.fa", content=EXAMPLE.read_bytes()).json()
    report = download(api, job, "report.html").decode()
    assert "&lt;liver&gt;.fa" in report and "sequences.fa" not in report


def test_twenty_uploads_at_once_are_all_right(api, example, tmp_path):
    def check(number):
        records = [(f"{number}-{name}", s[number:]) for name, s in example.items()] * (number + 1)
        content = fasta(records).encode()
        lncfast.write_predictions(
            content, expected := tmp_path / f"{number}.tsv", select_lncrnas=True
        )
        return download(api, submit(api, content), "calls.tsv") == expected.read_bytes()

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(check, range(20))) == [True] * 20


def test_each_row_of_a_joined_upload_is_explained_as_it_was_called(api, example):
    flipped = [(f"{name}-r", reverse_complement(letters)) for name, letters in example.items()]
    job = submit(api, fasta(4 * [*example.items()] + 3 * flipped).encode())
    assert job["notes"][0].startswith("only part of the input is oriented")
    for row in (*range(10), *range(240, 250)):
        found = api.get(f"jobs/{job['id']}/rows/{row}").json()
        cells, orf = found["cells"], found["chosen_orf"]
        assert (orf["start"], orf["end"]) == (int(cells["orf_start"]), int(cells["orf_end"]))
        assert (orf["frame"] < 0) == (cells["strand"] == "-")
