// Why one transcript got its call.

import { $, count, fillTiles, getJson, newestOnly, showPlots } from "./common.js";

const LINE = 100;
const newDetail = newestOnly();

export function hideDetail() {
  newDetail();
  $("detail").hidden = true;
}

export async function showDetail(jobPath, row, isAlone) {
  const [path, signal] = [`${jobPath}/rows/${row}`, newDetail()];
  const { title, cells } = await getJson(path, signal);
  const isScored = cells.label !== "unscored";
  const orf = `${count(Number(cells.orf_start))} to ${count(Number(cells.orf_end))}`;
  $("title").textContent = title || "(no id)";
  $("verdict").dataset.label = cells.label;
  fillTiles($("verdict"), {
    call: cells.label,
    "coding probability": cells.coding_probability,
    confidence: cells.confidence,
    length: `${count(Number(cells.length))} nt`,
    strand: cells.strand,
    "likeliest ORF": cells.orf_type === "none" ? "none" : orf,
    ...(cells.flags === "." ? {} : { flags: cells.flags.replaceAll(",", ", ") }),
    ...(cells.known_protein === "NA" ? {} : { "like known protein": `${Math.round(100 * cells.known_protein)}% of the ORF` }),
    ...(cells.genetic_code === "1" ? {} : { "genetic code": cells.genetic_code }),
  });
  $("unscored").hidden = isScored;
  $("evidence").hidden = !isScored;
  $("rna").hidden = cells.label !== "noncoding";
  $("close").hidden = isAlone;
  $("detail").hidden = false;
  if (isScored) showPlots($("evidence"), path);
  $("detail").focus({ preventScroll: true });
  $(isAlone ? "results" : "detail").scrollIntoView({ block: "start" });
  // The call is already shown while this slower part is worked out.
  if (!$("rna").hidden) showRna(path, signal);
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
    fillTiles($("class"), { class: rna.class, probability: rna.probability.toFixed(3) });
    $("class").hidden = false;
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
