// The summary, the table and the downloads. The server sorts, filters and pages.

import { $, chance, count, element, fillTiles, getJson, guarded, newestOnly, request, showPlots } from "./common.js";
import { hideDetail, showDetail } from "./detail.js";

const PAGE = 100;
const FILTERS = ["search", "label", "confidence", "lncrna", "position"];
const SHORTENED = { coding_probability: chance, known_protein: (share) => Number(share).toFixed(2) };
const newPage = newestOnly();
let path, view, numbers;

export function hideResults() {
  newPage();
  hideDetail();
  $("results").hidden = true;
}

export async function showResults(job) {
  const { records, coding, noncoding, lncrna, unscored, low_confidence } = job.counts;
  path = `api/jobs/${job.id}`;
  view = { offset: 0 };
  offerFilters(job);
  for (const filter of FILTERS) $(filter).value = "";
  for (const button of $("downloads").querySelectorAll("button")) button.hidden = !job.files.includes(button.dataset.file);
  $("input-name").textContent = `${"genes" in job.counts ? "The catalogue of" : "Calls for"} ${job.name}`;
  const strand = job.strand === "auto" && job.notes.length ? [] : [`strand ${job.strand}`];
  $("notes").textContent = `${[`Model ${job.model}`, ...strand, ...job.notes].join("; ")}.`;
  $("warnings").textContent = job.warnings.map(warning => `Warning: ${warning}.`).join(" ");
  $("warnings").hidden = !job.warnings.length;
  const genes = "genes" in job.counts || "records_with_genes" in job.counts ? { "lncRNA genes": job.counts.lncrna_genes } : {};
  const counts = Object.entries({ records, coding, noncoding, lncRNAs: lncrna, ...genes, unscored, "low confidence": low_confidence });
  fillTiles($("counts"), Object.fromEntries(counts.map(([name, number]) => [name, count(number)])));
  $("overview").hidden = $("pages").hidden = records === 1;
  await showPage();
  $("results").hidden = false;
  if (records === 1) return showDetail(path, 0, true);
  showPlots($("overview"), path);
  $("results").scrollIntoView({ block: "start" });
}

function offerFilters({ counts, positions }) {
  const rules = Object.keys(counts).filter((name) => name.startsWith("left_out_") && counts[name]);
  const leftOut = rules.map((name) => name.slice("left_out_".length)).map((rule) => new Option(`left out: ${rule.replaceAll("_", " ")}`, rule));
  $("lncrna").replaceChildren(new Option("lncRNA or not", ""), new Option("lncRNAs only", "yes"), ...leftOut);
  $("position").replaceChildren(new Option("any position", ""), ...positions.map((name) => new Option(name)));
  $("position").hidden = !positions.length;
}

async function showPage(change = {}) {
  Object.assign(view, change);
  const query = new URLSearchParams({ ...view, limit: PAGE });
  for (const filter of FILTERS) {
    if ($(filter).value) query.set(filter, $(filter).value);
  }
  const { columns, numeric, rows, total } = await getJson(`${path}/rows?${query}`, newPage());
  numbers = numeric;
  if ($("columns").textContent !== columns.join("")) $("columns").replaceChildren(...columns.map(heading));
  for (const cell of $("columns").children) {
    const way = view.descending ? "descending" : "ascending";
    cell.ariaSort = cell.textContent === view.sort ? way : null;
  }
  $("rows").replaceChildren(...rows.map((row) => line(row, columns)));
  $("scroll").scrollTop = 0;
  const [first, last] = [view.offset + 1, view.offset + rows.length];
  $("range").textContent = total ? `${count(first)} to ${count(last)} of ${count(total)}` : "No row matches";
  $("previous").disabled = first === 1;
  $("next").disabled = last >= total;
}

function heading(name) {
  const [cell, button] = [element("th"), element("button", name)];
  cell.classList.toggle("number", numbers.includes(name));
  button.onclick = guarded(() =>
    showPage({ sort: name, descending: view.sort === name && !view.descending, offset: 0 }),
  );
  cell.append(button);
  return cell;
}

function line({ row, cells }, columns) {
  const shown = element("tr");
  columns.forEach((name, place) => {
    const cell = shown.insertCell();
    const text = name in SHORTENED && cells[place] !== "NA" ? SHORTENED[name](cells[place]) : cells[place];
    cell.append(name === "id" ? element("button", text) : text);
    cell.classList.toggle("number", numbers.includes(name));
    if (name === "label") cell.dataset.label = cells[place];
  });
  shown.onclick = guarded(() => {
    for (const other of $("rows").children) other.ariaCurrent = other === shown ? "true" : null;
    return showDetail(path, row, $("overview").hidden);
  });
  return shown;
}

async function download(button) {
  const [link, name] = [element("a"), button.textContent];
  Object.assign(link, { href: `${path}/files/${button.dataset.file}`, download: "" });
  Object.assign(button, { disabled: true, textContent: "Preparing…" });
  try {
    // The first request makes the file or says why not; the second streams it to disk.
    await (await request(link.href)).body.cancel();
    link.click();
  } finally {
    Object.assign(button, { disabled: false, textContent: name });
  }
}

let typing;
const refilter = guarded(() => showPage({ offset: 0 }));
for (const filter of FILTERS.slice(1)) $(filter).onchange = refilter;
$("search").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(refilter, 120);
};
$("previous").onclick = guarded(() => showPage({ offset: Math.max(view.offset - PAGE, 0) }));
$("next").onclick = guarded(() => {
  $("next").disabled = true;
  return showPage({ offset: view.offset + PAGE });
});
for (const button of $("downloads").querySelectorAll("button")) {
  button.onclick = guarded(() => download(button));
}
