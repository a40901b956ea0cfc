// Why one transcript got its call.

import { $, chance, count, element, fillTiles, getJson, guarded, newestOnly, showPlots } from "./common.js";

const LINE = 100;
const newDetail = newestOnly();

export function hideDetail() {
  newDetail();
  $("detail").hidden = true;
}

export async function showDetail(jobPath, row, isAlone) {
  const [path, signal] = [`${jobPath}/rows/${row}`, newDetail()];
  const found = await getJson(path, signal);
  const { title, cells, reasons } = found;
  const isScored = cells.label !== "unscored";
  $("title").textContent = title || "(no id)";
  $("reasons").dataset.label = $("verdict").dataset.label = cells.label;
  $("headline").textContent = reasons[0];
  $("because").textContent = reasons.slice(1).join(" ");
  fillTiles($("verdict"), tiles(cells));
  $("product").hidden = !found.protein;
  if (found.protein) showProtein(found);
  $("evidence").hidden = !isScored;
  $("rna").hidden = cells.label !== "noncoding";
  $("close").hidden = isAlone;
  $("detail").hidden = false;
  if (isScored) {
    showOtherOrfs(found);
    showPlots($("evidence"), path);
  }
  $("detail").focus({ preventScroll: true });
  $("detail").scrollIntoView({ block: "start" });
  // The call is already shown while this slower part is worked out.
  if (!$("rna").hidden) showRna(path, signal);
}

const place = (start, end) => `${count(Number(start))} to ${count(Number(end))}`;

function tiles(cells) {
  const isKnown = (name) => cells[name] && cells[name] !== "NA";
  const shown = {
    call: cells.label,
    "chance of coding": isKnown("coding_probability") && chance(cells.coding_probability),
    length: `${count(Number(cells.length))} nt`,
    "likeliest ORF": cells.orf_type === "none" ? "none" : `${place(cells.orf_start, cells.orf_end)} (${cells.strand})`,
    "genetic code": cells.genetic_code !== "1" && cells.genetic_code,
    gene: isKnown("gene_name") && cells.gene_name,
    position: cells.position,
    "counts as a lncRNA": cells.label === "noncoding" && (cells.lncrna === "yes" ? "yes" : `no: ${cells.lncrna.replaceAll("_", " ")}`),
  };
  return Object.fromEntries(Object.entries(shown).filter(([, value]) => value));
}

function showProtein({ cells, protein, cds, frameshifts }) {
  const kind = cells.label !== "coding" ? "What its likeliest ORF would make" : frameshifts.length ? "The repaired protein" : "The protein";
  $("product-name").textContent = `${kind}, ${count(protein.length)} amino acids`;
  $("protein").textContent = protein;
  for (const [button, text] of [[$("copy-protein"), protein], [$("copy-cds"), cds]]) {
    button.onclick = guarded(() => copy(button, text));
  }
}

function copy(button, text) {
  // navigator.clipboard is absent where a lab serves the page over plain HTTP.
  const fill = (event) => (event.clipboardData.setData("text/plain", text), event.preventDefault());
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!isCopied) throw new Error("The browser does not allow copying; select the text instead.");
  button.dataset.name ??= button.textContent;
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = button.dataset.name), 1500);
}

function showOtherOrfs({ other_orfs: orfs, other_orf_count: total }) {
  const more = total > orfs.length ? `; the first ${orfs.length} are listed` : "";
  $("others").hidden = !total;
  $("others").open = orfs.some((orf) => orf.coding_probability >= 0.5);
  $("others-name").textContent = `Other ORFs and their peptides, likeliest to be translated first (${count(total)}${more})`;
  const line = (orf) => {
    const shown = element("tr");
    const cells = [`${place(orf.start, orf.end)} (${orf.strand})`, orf.role, orf.protein.length, chance(orf.coding_probability), orf.protein];
    shown.append(...cells.map((text) => element("td", text)));
    for (const at of [2, 3]) shown.cells[at].className = "number";
    return shown;
  };
  $("other-orfs").replaceChildren(...orfs.map(line));
}

async function showRna(path, signal) {
  $("class").hidden = $("folded").hidden = true;
  $("rna-note").textContent = "Folding…";
  try {
    const rna = await getJson(`${path}/structure`, signal);
    const isNamed = rna.class !== "other";
    $("rna-note").textContent = [
      isNamed ? "" : "It fits no known class of structured RNA, as is usual for a lncRNA.",
      rna.structure ? "" : "It is too long to draw here; run lncfast fold on it.",
    ].join(" ").trim();
    fillTiles($("class"), { class: rna.class_name, "chance of this class": chance(rna.probability) });
    $("class").hidden = !isNamed;
    if (!rna.structure) return;
    const blocks = [];
    for (let at = 0; at < rna.sequence.length; at += LINE) {
      blocks.push(`${rna.sequence.slice(at, at + LINE)}\n${rna.structure.slice(at, at + LINE)}`);
    }
    $("brackets").textContent = blocks.join("\n\n");
    $("folded").hidden = false;
    showPlots($("folded"), path);
  } catch (error) {
    if (!signal.aborted) $("rna-note").textContent = error.message;
  }
}

$("close").onclick = () => {
  hideDetail();
  $("rows").querySelector("[aria-current] button")?.focus();
};
