// The form: takes the input, sends it and follows its job.

import { $, OWN_PAGE, UNREACHABLE, count, getJson, guarded, newestOnly, request, showError } from "./common.js";
import { hideResults, showResults } from "./results.js";

// A longer text is sent as a file: a text area would freeze the page.
const LONGEST_SHOWN = 500_000;
const PROXY_LIMIT = "The proxy in front of the server takes no upload this large; have its limit raised.";
const newRun = newestOnly();
let limits, chosenFile, jobId;

const megabytes = (bytes) => `${count(bytes / 1e6)} MB`;

function choose(file) {
  chosenFile = file;
  $("typed").hidden = Boolean(file);
  $("chosen").hidden = !file;
  $("file-name").textContent = file?.name ?? "";
  $("file").value = "";
  $("annotated").open = /\.(gtf|gff3?|bed(12)?)(\.\w+)?$/i.test(file?.name ?? "");
}

function showProgress(stage, share) {
  $("working").hidden = !stage;
  $("stage").textContent = stage ?? "";
  $("progress").value = share ?? 0;
}

/** The tab keeps its job's id, so that reloading the page loses nothing. */
function remember(id) {
  jobId = id;
  if (id) sessionStorage.setItem("job", id);
  else sessionStorage.removeItem("job");
}

function discard() {
  if (jobId) fetch(`api/jobs/${jobId}`, { method: "DELETE", headers: OWN_PAGE }).catch(() => {});
  remember(null);
  hideResults();
  showProgress(null);
  showError("");
  return newRun();
}

// fetch cannot tell how much of a body has been sent.
function upload(body, query, signal) {
  return new Promise((resolve, reject) => {
    const sending = new XMLHttpRequest();
    sending.open("POST", `api/jobs?${new URLSearchParams(query)}`);
    sending.responseType = "json";
    const isTyped = !body.name || body.isPasted;
    sending.setRequestHeader("Content-Type", isTyped ? "text/plain" : "application/octet-stream");
    for (const header of Object.entries(OWN_PAGE)) sending.setRequestHeader(...header);
    sending.upload.onprogress = (sent) => showProgress("Uploading", sent.loaded / sent.total);
    sending.onload = () =>
      sending.response?.id
        ? resolve(sending.response)
        : reject(new Error(sending.response?.error ?? (sending.status === 413 ? PROXY_LIMIT : UNREACHABLE)));
    sending.onerror = () =>
      reject(new Error(`The upload failed. If the file has changed or is a folder, choose again. ${UNREACHABLE}`));
    signal.onabort = () => {
      sending.abort();
      reject(signal.reason);
    };
    sending.send(body);
  });
}

async function follow(job, signal) {
  remember(job.id);
  while (job.state === "running") {
    showProgress(job.progress < 0.5 ? "Reading" : "Calling", job.progress);
    job = await getJson(`api/jobs/${job.id}?wait=0.2`, signal);
  }
  if (job.state === "failed") {
    remember(null);
    throw new Error(job.error);
  }
  await showResults(job);
}

async function run() {
  const input = chosenFile ?? new Blob([$("text").value]);
  const attached = $("annotated").open ? ["genome", "reference"].filter((role) => $(role).files.length) : [];
  const files = attached.map((role) => $(role).files[0]);
  const body = files.length ? new File([input, ...files], "assembly") : input;
  if (!chosenFile && !$("text").value.trim()) {
    throw new Error("Paste a sequence, choose a file or load the example first.");
  }
  if (body.size > limits.upload_bytes) {
    const limit = megabytes(limits.upload_bytes);
    throw new Error(`The input is over ${limit}; compress or split it, or run lncfast predict on it.`);
  }
  const signal = discard();
  const name = chosenFile?.name ?? "pasted text";
  const query = { name, model: $("model").value, strand: $("strand").value, wait: 0.2 };
  attached.forEach((role, at) => Object.assign(query, { [`${role}_name`]: files[at].name, [`${role}_bytes`]: files[at].size }));
  try {
    showProgress("Uploading", 0);
    await follow(await upload(body, query, signal), signal);
  } finally {
    if (!signal.aborted) showProgress(null);
  }
}

$("form").onsubmit = guarded((event) => (event.preventDefault(), run()));
$("cancel").onclick = $("delete").onclick = discard;
$("choose").onclick = () => $("file").click();
$("file").onchange = () => choose($("file").files[0]);
$("remove").onclick = () => choose(null);
$("example").onclick = guarded(async () => {
  $("text").value = await (await request("example.fa")).text();
  choose(null);
});
$("text").onpaste = (event) => {
  const { value, selectionStart, selectionEnd } = $("text");
  const pasted = event.clipboardData.getData("text/plain");
  if (pasted.length <= LONGEST_SHOWN) return;
  event.preventDefault();
  const parts = [value.slice(0, selectionStart), pasted, value.slice(selectionEnd)];
  choose(Object.assign(new File(parts, "pasted text"), { isPasted: true }));
};

for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind !== "drop") return;
    const { files } = event.dataTransfer;
    showError(files.length > 1 ? "Drop one file at a time, or join them first." : "");
    if (files.length === 1) choose(files[0]);
  });
}

guarded(async () => {
  const info = await getJson("api/info");
  limits = info.limits;
  $("model").append(...info.models.map((name) => new Option(`${name}: ${info.purposes[name]}`, name)));
  $("limits").textContent =
    `FASTA, FASTQ or BAM, plain or compressed, up to ${megabytes(limits.upload_bytes)} and ` +
    `${count(limits.records)} records. Sequences and results are deleted after ` +
    `${count(limits.idle_seconds / 60)} minutes without use.`;
  $("run").disabled = false;
  const kept = sessionStorage.getItem("job");
  if (!kept) return;
  const signal = newRun();
  const job = await getJson(`api/jobs/${kept}`, signal).catch(() => null);
  if (job) await follow(job, signal).finally(() => signal.aborted || showProgress(null));
})();
