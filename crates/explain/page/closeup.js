// The close-up: a few invocations around the selection, with a wire for each of their accesses.

import { cast } from "./cast.js";
import { classes, svg } from "./dom.js";
import { MARKS } from "./model.js";
import { VERBS, lineText, shorten, who } from "./words.js";

/** @import {Access, Mark} from "./model.js" */
/** @import {View} from "./view.js" */

export const WIDTH = 800;
const MARGIN = 50;
/** The room that a cell needs. */
const PITCH = 68;
const [TOP, MIDDLE, BOTTOM] = [36, 126, 216];
/** Half the height of a cell and of an invocation. */
const HALF = 15;

/**
 * The places nearest to `wishes` that keep their order, a pitch apart and inside the picture.
 * @param {number[]} wishes
 */
function spread(wishes) {
  /** @type {{sum: number, count: number}[]} Runs of cells that stand shoulder to shoulder. */
  const runs = [];
  wishes.forEach((wish, index) => {
    const run = { sum: wish - index * PITCH, count: 1 };
    for (
      let last = runs.at(-1);
      last && last.sum / last.count > run.sum / run.count;
      last = runs.at(-1)
    ) {
      run.sum += last.sum;
      run.count += last.count;
      runs.pop();
    }
    runs.push(run);
  });
  const latest = WIDTH - MARGIN - (wishes.length - 1) * PITCH;
  const start = (/** @type {number} */ wish) => Math.max(MARGIN, Math.min(latest, wish));
  const starts = runs.flatMap(({ sum, count }) => Array(count).fill(start(sum / count)));
  return starts.map((x, index) => x + index * PITCH);
}

/** @type {(mark: Mark | undefined, x: number, y: number) => SVGElement | undefined} */
export const badge = (mark, x, y) =>
  mark && mark !== "idle"
    ? svg(
        "g",
        { class: `badge ${mark}` },
        svg("circle", { cx: x, cy: y, r: 8 }),
        svg("text", { x, y: y + 4 }, MARKS[mark].sign),
      )
    : undefined;

/** @type {(view: View, index: number, at: number[], wired: Access[]) => SVGElement} */
function cellShape(view, index, [x, y], wired) {
  const cell = view.dispatch.cells[index];
  const above = y === TOP;
  const own = view.cellMark(index);
  // A cell in the upper row is shown as it was read, so what it ends as does not matter.
  const read = wired.find((one) => one.cell === index && !one.part);
  const held = view.value(index, above ? "before" : "after");
  const text = cell.outside ? "none" : (above && read?.value) || held.text || "?";
  const mark = own ?? (cell.outside ? "outside" : undefined);
  const wanted = (mark === "wrong" || mark === "unwritten") && !above ? cell.expected : undefined;
  const [, base, indices] = /^([^[(]*)(.*)$/.exec(cell.name.replaceAll(" ", "")) ?? [];
  const room = Math.max(2, 11 - indices.length);
  const name = (base.length > room ? `${base.slice(0, room - 1)}…` : base) + indices;
  const box = { x: x - 29, y: y - HALF, width: 58, height: 2 * HALF, rx: 3 };
  return svg(
    "g",
    { class: classes("cell", mark, index === view.cell && "chosen"), "data-cell": index },
    svg("title", {}, `${cell.name} = ${text}`),
    svg("rect", { ...box, style: held.colour && `fill: ${held.colour}` }),
    !held.colour && svg("text", { class: "value", x, y: y + 4 }, shorten(text, 7)),
    svg("text", { class: "name", x, y: above ? y - 22 : y + 29 }, name),
    wanted?.colour &&
      svg("rect", { x: x + 6, y: y + 34, width: 18, height: 11, style: `fill: ${wanted.colour}` }),
    wanted &&
      svg(
        "text",
        { class: "wanted", x: wanted.colour ? x - 12 : x, y: y + 43 },
        wanted.colour ? "want" : `want ${shorten(wanted.text, 6)}`,
      ),
    badge(own, x + 27, y - HALF),
  );
}

/**
 * A row of cells, with a wall wherever an array ends.
 * @type {(view: View, row: number[], xs: number[], y: number, wired: Access[]) => (SVGElement | false)[]}
 */
function cellRow(view, row, xs, y, wired) {
  const cells = row.map((index) => view.dispatch.cells[index]);
  return cells.flatMap((cell, at) => {
    const previous = cells[at - 1];
    const isEdge = previous?.array === cell.array && previous.outside !== cell.outside;
    const x = (xs[at - 1] + xs[at]) / 2;
    const wall = isEdge && svg("line", { class: "wall", x1: x, x2: x, y1: y - 28, y2: y + 28 });
    return [wall, cellShape(view, row[at], [xs[at], y], wired)];
  });
}

/** @type {(view: View, index: number, x: number) => SVGElement} */
function invocationShape(view, index, x) {
  const name = who(view.dispatch, index).replaceAll(" ", "");
  const half = Math.max(HALF + 3, name.length * 4 + 6);
  const mark = view.invocationMark(index);
  const silent = mark === "idle" || mark === "stuck";
  const chosen = index === view.invocation && "chosen";
  return svg(
    "g",
    { class: classes("invocation", mark, chosen), "data-invocation": index },
    svg("rect", { x: x - half, y: MIDDLE - HALF, width: 2 * half, height: 2 * HALF, rx: HALF }),
    svg("text", { x, y: MIDDLE + 4 }, name),
    silent && svg("text", { class: "state", x, y: MIDDLE + 30 }, MARKS[mark].name),
    badge(mark, x + half - 2, MIDDLE - HALF + 1),
  );
}

/**
 * An arrow from a cell to its reader, or from a writer to its cell.
 * @type {(access: Access, from: number[], to: number[], weight: string) => SVGElement}
 */
function wire(access, [x1, y1], [x2, y2], weight) {
  const way = Math.sign(y2 - y1);
  const [bend, neck] = [(y1 + y2) / 2, y2 - 8 * way];
  return svg(
    "g",
    { class: classes("wire", access.kind, access.mark && "mistake", weight) },
    svg("path", { d: `M${x1} ${y1} C${x1} ${bend} ${x2} ${bend - 8 * way} ${x2} ${neck}` }),
    svg("polygon", { points: `${x2},${y2} ${x2 - 5},${neck - way} ${x2 + 5},${neck - way}` }),
  );
}

/**
 * A barrier under the invocations that wait at it, with a gap under those that never come.
 * @type {(view: View, invocations: number[], xOf: (by: number) => number, pitch: number) => SVGElement[]}
 */
function barrierShape(view, invocations, xOf, pitch) {
  const all = view.dispatch.invocations;
  const absent = invocations.filter((by) => all[by].marks.includes("absent"));
  const together = invocations.filter((by) => all[by].group === all[absent[0]]?.group);
  return together.map((by) => {
    const [x, y] = [xOf(by), MIDDLE + 26];
    const isAbsent = absent.includes(by);
    return svg(
      "g",
      { class: classes("barrier", isAbsent && "mistake") },
      svg("rect", { x: x - pitch / 2, y, width: pitch, height: 18 }),
      svg("text", { x, y: y + 13 }, isAbsent ? "never comes" : "at barrier"),
    );
  });
}

/** @param {View} view */
export function closeup(view) {
  const { invocations, accesses, read, written, more } = cast(view);
  const pitch = Math.min(130, (WIDTH - 2 * MARGIN) / invocations.length);
  const xOf = (/** @type {number} */ by) =>
    WIDTH / 2 + (invocations.indexOf(by) - (invocations.length - 1) / 2) * pitch;
  const place = (/** @type {number[]} */ row) => {
    const wishes = row.map((cell) => {
      const xs = accesses.filter((one) => one.cell === cell).map((one) => xOf(one.by));
      return xs.reduce((sum, x) => sum + x, 0) / xs.length;
    });
    // A cell with no wire follows the one before it.
    const known = wishes.findIndex((wish) => !Number.isNaN(wish));
    let last =
      known < 0 ? WIDTH / 2 - ((row.length + 1) * pitch) / 2 : wishes[known] - (known + 1) * pitch;
    return spread(wishes.map((wish) => (last = Number.isNaN(wish) ? last + pitch : wish)));
  };
  const [upper, lower] = [place(read), place(written)];

  const isStrong = (/** @type {Access} */ one) =>
    view.cell === null ? one.by === view.invocation : one.cell === view.cell;
  const strong = accesses.filter(isStrong);
  const ends = (/** @type {Access} */ one) => {
    const above = read.includes(one.cell);
    const shift = above ? 0 : one.kind === "read" ? -8 : 8;
    const both = accesses.some(
      (other) => !above && other.cell === one.cell && other.kind !== one.kind,
    );
    const x = above ? upper[read.indexOf(one.cell)] : lower[written.indexOf(one.cell)];
    const atCell = [x + (both ? shift : 0), above ? TOP + HALF : BOTTOM - HALF];
    const atInvocation = [xOf(one.by) + (both ? shift : 0), above ? MIDDLE - HALF : MIDDLE + HALF];
    return one.kind === "read" ? [atCell, atInvocation] : [atInvocation, atCell];
  };
  const drawn = accesses
    .toSorted((a, b) => Number(isStrong(a)) - Number(isStrong(b)))
    .map((one) => {
      const [from, to] = ends(one);
      return wire(one, from, to, isStrong(one) ? "strong" : "");
    });
  const hasRoom = (/** @type {Access} */ one) =>
    strong.filter((other) => read.includes(other.cell) === read.includes(one.cell)).length < 2;
  const labels = strong.filter(hasRoom).map((one) => {
    const [[x1, y1], [x2, y2]] = ends(one);
    const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2 - 3];
    const text = `${VERBS[one.kind]}, line ${lineText(one.line)}`;
    return svg(
      "g",
      { class: classes("label", one.kind, one.mark && "mistake") },
      svg("rect", { x: x - text.length * 3.4, y: y - 7, width: text.length * 6.8, height: 14 }),
      svg("text", { x, y: y + 4 }, text),
    );
  });
  const hatch = svg(
    "pattern",
    {
      id: "hatch",
      width: 7,
      height: 7,
      patternUnits: "userSpaceOnUse",
      patternTransform: "rotate(45)",
    },
    svg("rect", { width: 3, height: 7 }),
  );
  // With nothing in the upper row, the picture moves up to the middle.
  const top = read.length ? 0 : 45;
  return svg(
    "svg",
    { viewBox: `0 ${top} ${WIDTH} 264`, "aria-labelledby": "caption" },
    hatch,
    ...drawn,
    ...cellRow(view, read, upper, TOP, accesses),
    ...cellRow(view, written, lower, BOTTOM, accesses),
    ...invocations.map((by) => invocationShape(view, by, xOf(by))),
    ...labels,
    ...barrierShape(view, invocations, xOf, pitch),
    svg("text", { class: "row", x: 0, y: MIDDLE + 4 }, "invocation"),
    more > 0 &&
      svg("text", { class: "more", x: WIDTH - 8, y: MIDDLE + 4 }, `and ${more} more wires`),
  );
}
