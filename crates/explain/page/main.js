// Draws the page, and draws it again after each click or key.

import { closeup } from "./closeup.js";
import { fill, prose } from "./dom.js";
import { legend, wholeMap } from "./map.js";
import { page } from "./model.js";
import { controls, counters, findings, heading, inspector, source } from "./panels.js";
import { raceCloseup } from "./race.js";
import { View } from "./view.js";
import { caption } from "./words.js";

let view = new View(0);
let open = 0;

/** @param {number} index */
function showFinding(index) {
  open = index;
  const focus = page.findings[index]?.focus;
  if (focus) {
    view = new View(focus.dispatch);
    view.select(focus);
  }
}

/**
 * Goes to the next or previous step. "All" lies between the last and the first.
 * @param {number} by
 */
function move(by) {
  const next = ((view.step ?? view.steps) + by + view.steps + 1) % (view.steps + 1);
  view.step = next === view.steps || view.steps === 1 ? null : next;
}

function draw() {
  fill("findings", ...findings(open));
  fill("controls", ...controls(view));
  const mistake = view.mistake();
  const rival = mistake && view.rival(mistake);
  fill("closeup", rival ? raceCloseup(view, mistake, rival) : closeup(view));
  fill("caption", ...prose(caption(view)));
  fill("legend", ...legend(view));
  fill("map", ...wholeMap(view));
  fill("source", ...source(view, open));
  fill("inspector", ...inspector(view));
  const lines = document.getElementById("lines");
  const line = [".ran.flagged", ".ran", ".flagged"]
    .map((kind) => lines?.querySelector(kind))
    .find(Boolean);
  // With no line to show, the end of a file is where its kernel usually is.
  const top = line instanceof HTMLElement ? line.offsetTop : lines?.scrollHeight;
  if (lines && top) lines.scrollTop = top - lines.clientHeight / 2;
}

/** @type {Record<string, (value: number) => void>} What a click does, by the element's `data-`. */
const ACTIONS = {
  finding: showFinding,
  dispatch: (index) => (view = new View(index)),
  step: (step) => (view.step = Number.isNaN(step) ? null : step),
  move,
  invocation: (invocation) => view.select({ invocation }),
  cell: (cell) => view.select({ cell }),
};

document.addEventListener("click", ({ target: clicked }) => {
  for (const [name, act] of Object.entries(ACTIONS)) {
    const element = clicked instanceof Element ? clicked.closest(`[data-${name}]`) : null;
    if (!element) continue;
    const [value, part] = [element.getAttribute(`data-${name}`), element.closest("[id]")?.id];
    act(Number(value));
    draw();
    // Drawing replaced the button, and the keyboard should carry on from its successor.
    const again = document.querySelector(`#${part} [data-${name}="${value}"]`);
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
    return;
  }
});

document.addEventListener("keydown", ({ key, altKey, metaKey }) => {
  if ((key === "ArrowLeft" || key === "ArrowRight") && !altKey && !metaKey) {
    move(key === "ArrowLeft" ? -1 : 1);
    draw();
  }
});

document.title = `${page.title}: what each invocation did`;
fill("heading", ...heading());
fill("counters", ...counters());
showFinding(0);
draw();
