"""The page as a user drives it, in Debian's Chromium."""

import gzip
import random
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import openpyxl
import pytest
from Bio.Seq import Seq
from selenium.webdriver.support.ui import Select, WebDriverWait

import lncfast
from helpers import EXAMPLE, cli, fasta, reverse_complement
from rnas import without_orfs
from serving import chromium, proxy, server

MRNA = "NM_080879"
# Yeast tRNA-Phe.
TRNA = "GCGGAUUUAGCUCAGUUGGGAGAGCGCCAGACUGAAGAUCUGGAGGUCCUGUGUUCGAUCCACAGAAUUCGCACCA"


class Page:
    def __init__(self, browser, address, downloads, served):
        self.browser, self.address = browser, address
        self.downloads, self.served = downloads, served
        self.script = browser.execute_script

    def __getitem__(self, selector):
        return self.browser.find_element("css selector", selector)

    def until(self, condition):
        return WebDriverWait(self.browser, 60, 0.03).until(lambda _: condition())

    def shown(self, selector):
        self.until(self[selector].is_displayed)
        return self[selector].text

    def open(self):
        self.browser.get(self.address)
        self.until(self["#run"].is_enabled)

    def paste(self, text):
        self.script("arguments[0].value = arguments[1]", self["#text"], text)
        self["#run"].click()

    def upload(self, path):
        self["#file"].send_keys(str(path))
        self["#run"].click()

    def rows(self):
        return self.script(
            "return [...document.querySelectorAll('#rows tr')]"
            ".map(row => [...row.cells].map(cell => cell.textContent))"
        )

    def drawn(self, selector):
        """The number of plots, once all have loaded."""
        images = f"[...document.querySelectorAll('{selector} img')]"
        self.until(lambda: self.script(f"return {images}.every(image => image.complete)"))
        return self.script(f"return {images}.filter(image => image.naturalWidth).length")

    def download(self, name, stem):
        self[f"[data-file='{name}']"].click()
        path = self.downloads / f"{stem}.{name}"
        self.until(lambda: path.exists() and path.stat().st_size)
        return path


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    downloads, served = tmp_path_factory.mktemp("downloads"), tmp_path_factory.mktemp("served")
    options = "--max-upload", 5, "--allow-host", "lab.test"
    with chromium(downloads) as browser, server(served, *options) as (_, address):
        yield Page(browser, address, downloads, served)


@pytest.fixture
def page(session):
    session.open()
    session.browser.get_log("browser")
    yield session
    # A failed script, and anything loaded from elsewhere, would be logged.
    assert [e for e in session.browser.get_log("browser") if e["source"] != "network"] == []
    session.script("sessionStorage.clear()")


@pytest.fixture(scope="module")
def table():
    return cli("predict", EXAMPLE, "--select-lncrnas").stdout


def test_a_pasted_sequence_opens_its_explanation(page, example):
    page.paste(example[MRNA])
    assert "343 to 1,176" in page.shown("#detail")
    assert page["#verdict dd"].text == "coding" and not page["#rna"].is_displayed()
    assert page.drawn("#evidence") == 3


def test_a_non_coding_rna_shows_its_class_and_structure(page):
    page.paste(TRNA)
    page.shown("#folded")
    assert (
        page["#verdict dd"].text == "noncoding" and page["#class dd"].text == "transfer RNA (tRNA)"
    )
    assert page.drawn("#folded") == 1
    page["#folded summary"].click()
    assert page["#brackets"].text.split() == [TRNA, lncfast.fold([TRNA])["structure"][0]]


def test_an_upload_gives_the_command_lines_table_and_files(page, table, tmp_path):
    (upload := tmp_path / "mine.fa.gz").write_bytes(gzip.compress(EXAMPLE.read_bytes()))
    page.upload(upload)
    assert "Calls for mine.fa.gz" in page.shown("#results") and page.drawn("#overview") == 3
    header, *rows = (line.split("\t") for line in table.decode().splitlines())
    assert [row[:3] for row in page.rows()] == [row[:3] for row in rows]
    assert page.rows()[0][3] == rows[0][3][:5] and page["#columns"].text.split() == header
    coding = sum(row[2] == "coding" for row in rows)
    assert page["#counts [data-name=coding] dd"].text == str(coding)
    assert page.download("calls.tsv", "mine").read_bytes() == table
    assert openpyxl.load_workbook(page.download("calls.xlsx", "mine")).active.max_row == 41
    assert page.download("proteins.fa", "mine").read_text().count(">") == coding
    assert page.download("lncrna.fa", "mine").read_text().count(">") == 40 - coding

    page.open()
    assert "mine.fa.gz" in page.shown("#results")
    job = page.script("return sessionStorage.job")
    assert list(page.served.glob(f"*/{job}"))
    page["#delete"].click()
    page.until(lambda: not list(page.served.glob(f"*/{job}")))


def test_a_dropped_file_sorts_filters_and_pages(page, example):
    sequence = example[MRNA]
    page.script(
        "const dataTransfer = new DataTransfer();"
        "dataTransfer.items.add(new File([arguments[0]], 'dropped.fa'));"
        "document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true}));",
        fasta([*((f"t{n}", sequence[: 1000 + n]) for n in range(250)), ("gap", "N")]),
    )
    page["#run"].click()
    assert page.shown("#range") == "1 to 100 of 251"
    page["#next"].click()
    page.until(lambda: page.rows()[0][0] == "t100")
    for first in ("gap", "t249"):
        page["#columns th:nth-child(2) button"].click()
        page.until(lambda first=first: page.rows()[0][0] == first)
    page["#search"].send_keys("T24")
    page.until(lambda: page["#range"].text == "1 to 11 of 11")
    page["#rows tr:nth-child(2)"].click()
    assert page.shown("#title") == "t248"
    Select(page["#label"]).select_by_visible_text("unscored")
    page.until(lambda: page["#range"].text == "No row matches")


def test_the_example_with_another_model_and_strand_on_a_phone(page):
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": False}
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    page["#example"].click()
    page.until(lambda: page["#text"].get_property("value"))
    Select(page["#model"]).select_by_value("lncrnapred")
    Select(page["#strand"]).select_by_value("both")
    page["#run"].click()
    assert page.shown("#notes") == "Model lncrnapred; strand both."
    assert (
        page.script("return document.querySelector('td[data-label]').getBoundingClientRect().right")
        < 360
    )
    page["#rows button"].click()
    page.shown("#detail")
    assert (
        0
        < page.script("return document.querySelector('#headline').getBoundingClientRect().top")
        < 300
    )
    assert page.script("return document.documentElement.scrollWidth") <= 360
    page.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_bad_input_gets_its_cause_and_is_kept(page, tmp_path):
    page.paste("")
    assert "Paste a sequence" in page.shown("#error")
    page.paste(protein := ">p\n" + "MKVLLEEFPQ" * 9)
    page.until(lambda: "looks like a protein" in page["#error"].text)
    assert page["#text"].get_property("value") == protein
    cut, large = gzip.compress(EXAMPLE.read_bytes())[:9000], b"A" * 5_000_001
    for name, content, cause in (("cut.gz", cut, "cut short"), ("large.fa", large, "over 5 MB")):
        (tmp_path / name).write_bytes(content)
        page.upload(tmp_path / name)
        page.until(lambda cause=cause: cause in page["#error"].text)
    assert not page["#results"].is_displayed()


def test_sequences_one_a_line_are_not_joined(page, example):
    page.paste("\n".join(example.values()))
    assert "may be several sequences" in page.shown("#error")


@pytest.mark.parametrize("name", ["lab.test", "127.0.0.1"])
@pytest.mark.parametrize("passes_name", [True, False])
def test_the_page_works_behind_a_proxy_on_another_port(page, example, name, passes_name):
    with proxy(page.address, name if passes_name else None) as port:
        page.browser.get(f"http://{name}:{port}/lncfast/")
        page.until(page["#run"].is_enabled)
        page.paste(example[MRNA])
        assert "343 to 1,176" in page.shown("#detail") and page.drawn("#evidence") == 3
        (folder,) = page.served.glob(f"*/{page.script('return sessionStorage.job')}")
        page["#delete"].click()
        page.until(lambda: not folder.exists())


def test_ids_and_titles_stay_text(page, example):
    page.paste(fasta({"<i>x</i> <b>&amp;</b>": example[MRNA]}))
    assert page.shown("#title") == "<i>x</i> <b>&amp;</b>"
    assert page.rows()[0][0] == "<i>x</i>"
    assert page.script("return document.querySelectorAll('i, b').length") == 0


def test_a_page_of_another_site_starts_no_job(page, tmp_path):
    (tmp_path / "index.html").write_text("<title>another site</title>")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    post = "return fetch(arguments[0], {method: 'POST', mode: 'no-cors', body: 'ACGTACGTACGT'})"
    post += ".catch(() => {}).then(() => 0)"
    as_own_page = post.replace("mode: 'no-cors'", "headers: {'X-Requested-With': 'lncfast'}")
    before = set(page.served.glob("*/*"))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page.browser.get(f"http://127.0.0.1:{other.server_port}/")
        assert page.browser.title == "another site"
        page.script(post, f"{page.address}api/jobs")
        # Under this name the browser sends no Sec-Fetch-Site.
        page.browser.get(f"http://lab.test:{other.server_port}/")
        for script in (post, as_own_page):
            page.script(script, f"{page.address}api/jobs".replace("127.0.0.1", "lab.test"))
        other.shutdown()
    page.browser.get_log("browser")
    assert set(page.served.glob("*/*")) == before
    page.open()
    page.script(post, f"{page.address}api/jobs")
    assert set(page.served.glob("*/*")) > before


def test_a_warning_is_in_view(page, example):
    choose = random.Random(0)
    lncrnas = ["".join(choose.choices("ACGT", [3, 2, 2, 3], k=300)) for _ in range(300)]
    lncrnas[::100] = 3 * [reverse_complement(example[MRNA][300:1100])]
    page.paste(fasta(list(enumerate(lncrnas))))
    assert "3 of the noncoding records clearly code in reverse" in page.shown("#warnings")
    page.paste(fasta(example))
    page.until(lambda: page.rows() and page.rows()[0][0] in example)
    assert not page["#warnings"].is_displayed()


def test_a_frameshift_is_explained_and_the_repaired_protein_can_be_copied(page, example):
    read = example["NM_000531"][:700] + example["NM_000531"][701:]
    page.paste(read)
    assert page.shown("#headline") == "This transcript very likely codes for a protein."
    assert (
        "354 amino acids" in page["#because"].text
        and "shifts near base 70" in page["#because"].text
    )
    protein = lncfast.orfs(read)["protein"][0]
    assert page["#protein"].text == protein
    page.script(
        "addEventListener('copy', e => window.copied = e.clipboardData.getData('text/plain'))"
    )
    page["#copy-protein"].click()
    assert page.script("return window.copied") == protein
    page["#copy-cds"].click()
    assert Seq(page.script("return window.copied")).translate() == protein + "*"
    page["#others summary"].click()
    peptides = {*lncfast.orfs(read, all=True)["protein"][1:]}
    assert page["#other-orfs td:last-child"].text in peptides


def test_a_lncrna_shows_no_probability_of_a_class_that_it_lacks(page):
    page.paste(without_orfs(400))
    assert page.shown("#headline") == "This transcript is very likely non-coding."
    page.until(lambda: "no known class" in page["#rna-note"].text)
    assert not page["#class"].is_displayed()


def test_an_assembly_with_its_genome_and_reference_gives_the_catalogue(page, tmp_path):
    files = {"#file": "assembly.gtf", "#genome": "genome.fa.gz", "#reference": "known.gtf"}
    assembly, genome, reference = paths = [EXAMPLE.with_name(name) for name in files.values()]
    for field, path in zip(files, paths, strict=True):
        page[field].send_keys(str(path))
    page["#run"].click()
    assert page.shown("#input-name") == "The catalogue of assembly.gtf"
    # The links move as the plots arrive, so an earlier click could miss.
    page.drawn("#overview")
    lncrnas = lncfast.catalogue(assembly, tmp_path, genome=genome, reference=reference).counts[
        "lncrna"
    ]
    for name, own in (
        ("calls.tsv", "transcripts.tsv"),
        ("lncrna.gtf", "lncrnas.gtf"),
        ("genes.tsv",) * 2,
    ):
        assert page.download(name, "assembly").read_bytes() == (tmp_path / own).read_bytes()
    report = page.download("report.html", "assembly").read_text()
    assert "of assembly.gtf, spliced from genome.fa.gz" in report and str(page.served) not in report
    Select(page["#lncrna"]).select_by_value("yes")
    page.until(lambda: page["#range"].text == f"1 to {lncrnas} of {lncrnas}")
    page["#rows button"].click()
    assert "non-coding" in page.shown("#headline")
    assert not [*page.served.glob("*/*/genome")]


@pytest.mark.parametrize("name", ["BRCA1", "TTN", "NM_000546.6", ">XIST", "MALAT1, NEAT1\nHOTAIR"])
def test_a_name_is_told_from_a_sequence(page, name):
    page.paste(name)
    assert "paste the transcript's sequence" in page.shown("#error")
