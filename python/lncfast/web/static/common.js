// What every part of the page uses. Users' text only ever goes into textContent.

export const $ = (id) => document.getElementById(id);
export const count = (number) => number.toLocaleString("en");
/** Three decimals, which never round to a certainty. */
export const chance = (value) => (value > 0.999 ? "> 0.999" : value < 0.001 ? "< 0.001" : Number(value).toFixed(3));
export const UNREACHABLE = "The server does not answer; check that lncfast serve is still running.";

// By this the server knows its own page behind a proxy.
export const OWN_PAGE = { "X-Requested-With": "lncfast" };

export function element(tag, text = "") {
  return Object.assign(document.createElement(tag), { textContent: text });
}

export function showError(message) {
  $("error").textContent = message;
  $("error").hidden = !message;
}

/** A handler whose failure is shown on the page. */
export function guarded(handler) {
  return async (...given) => {
    try {
      await handler(...given);
    } catch (error) {
      if (error.name !== "AbortError") showError(error.message);
    }
  };
}

export async function request(path, options = {}) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(UNREACHABLE);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Error(body.error ?? `The server failed (${response.status}); see its log.`);
}

export const getJson = async (path, signal) => (await request(path, { signal })).json();

/** A source of abort signals in which each cancels the one before, so no late answer is shown. */
export function newestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

export function fillTiles(list, entries) {
  const tiles = Object.entries(entries).map(([name, value]) => {
    const tile = element("div");
    tile.dataset.name = name;
    tile.append(element("dt", name), element("dd", value));
    return tile;
  });
  list.replaceChildren(...tiles);
}

/** Has the server draw each plot of `section` at the width at which it is shown. */
export function showPlots(section, path) {
  for (const image of section.querySelectorAll("img[data-plot]")) {
    image.dataset.path = `${path}/plots/${image.dataset.plot}.svg`;
    image.style.visibility = "hidden";
    image.onload = image.onerror = () => (image.style.visibility = "");
    draw(image);
  }
}

function draw(image) {
  const width = Math.min(Math.max(image.clientWidth, 260), 2000);
  image.src = `${image.dataset.path}?width=${width}`;
}

let resizing;
addEventListener("resize", () => {
  clearTimeout(resizing);
  resizing = setTimeout(() => {
    for (const image of document.querySelectorAll("img[data-path]")) {
      if (image.clientWidth && Math.abs(image.clientWidth - image.naturalWidth) > 40) draw(image);
    }
  }, 200);
});
