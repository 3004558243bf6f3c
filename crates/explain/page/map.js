// The whole dispatch: its arrays and its workgroups, with the selection's accesses marked.

import { classes, html } from "./dom.js";
import { MARKS } from "./model.js";
import { axes, counted, idText, shorten, who } from "./words.js";

/** @import {Access, Id, Mark} from "./model.js" */
/** @import {View} from "./view.js" */

/** Pixels that a row of cells may take. */
const ROOM = 736;

/**
 * `places`, with `null` wherever some are skipped.
 * @type {(places: number[]) => (number | null)[]}
 */
const withGaps = (places) =>
  places.flatMap((place, at) => (at && place > places[at - 1] + 1 ? [null, place] : [place]));

/**
 * How the selection touches each cell, or is touched by each invocation.
 * @type {(accesses: Access[], key: "by" | "cell") => Map<number, string>}
 */
function touches(accesses, key) {
  const all = new Map();
  for (const access of accesses) {
    const letter = access.kind === "read" ? "R" : "W";
    const before = all.get(access[key]) ?? letter;
    all.set(access[key], before === letter ? letter : "RW");
  }
  return all;
}

/** @type {(view: View, which: number) => HTMLElement} */
function arrayMap(view, which) {
  const { dispatch } = view;
  const array = dispatch.arrays[which];
  /** @type {Map<string, number>} */
  const at = new Map();
  dispatch.cells.forEach(({ array: owner, x, y, outside }, index) => {
    if (owner === which && !(outside && at.has(`${x} ${y}`))) at.set(`${x} ${y}`, index);
  });
  const touched = touches(view.cell === null ? view.now(view.selected()) : [], "cell");
  const columns = withGaps(array.columns);
  const isImage = array.grid && array.about.includes("texture");
  const isFolded = !array.grid && array.width > 1;
  // A large grid shows its pattern best when it is small, and a cell's value is a click away.
  const isLarge = Math.max(columns.length, array.rows.length) > 20;
  const widest = isLarge ? 12 : isImage || columns.length > 8 ? 23 : array.grid ? 46 : 184;
  const side = isFolded ? ROOM / array.width : Math.min(Math.floor(ROOM / columns.length), widest);
  const cell = (/** @type {number | null} */ x, /** @type {number | null} */ y) => {
    const index = at.get(`${x} ${y}`);
    if (index === undefined) return html("span", { class: "gap" }, x === null && y !== null && "…");
    const { name, outside } = dispatch.cells[index];
    const { text, colour } = view.value(index, "after");
    const mark = view.cellMark(index);
    const value = colour || side < 20 ? "" : shorten(text, Math.floor(side / 6.5));
    return html(
      "button",
      {
        class: classes("cell", mark ?? (outside && "beyond"), index === view.cell && "chosen"),
        style: colour && `background: ${colour}`,
        title: `${name}${text && ` = ${text}`}${mark ? `, ${MARKS[mark].name}` : ""}`,
        "aria-label": name,
        "data-cell": index,
        "data-touch": touched.get(index),
      },
      mark
        ? MARKS[mark].sign +
            (side > 40 && mark !== "outside" ? ` ${shorten(text, Math.floor(side / 6.5) - 2)}` : "")
        : value,
    );
  };
  const rows = withGaps(array.rows).flatMap((y) => [
    html("span", { class: "index" }, y === null ? "⋮" : String(array.grid ? y : y * array.width)),
    ...columns.map((x) => cell(x, y)),
  ]);
  const ruler = columns.map((x, n) =>
    html("span", { class: "ruler" }, x !== null && (side > 22 || n % 2 === 0) && String(x)),
  );
  const owner = array.group === null ? "" : idText(dispatch, dispatch.groups[array.group].id);
  const style = `--side: ${side}px; --high: ${Math.min(side, 23)}px; --columns: ${columns.length}`;
  return html(
    "figure",
    {},
    html(
      "figcaption",
      {},
      html("code", {}, array.name),
      ` ${array.about}${owner && `, in the memory of workgroup ${owner}`}`,
    ),
    html(
      "div",
      { class: "cells", style },
      ...(array.grid ? [html("span", {}), ...ruler] : []),
      ...rows,
    ),
  );
}

/** @type {(sides: Id) => string} */
const sidesText = (sides) =>
  sides
    .slice(
      0,
      1 +
        Math.max(
          0,
          sides.findLastIndex((side) => side > 1),
        ),
    )
    .join(" × ");

/** @param {View} view */
function groupsMap(view) {
  const { dispatch } = view;
  const { groups, size, counts } = dispatch;
  const each = size[0] * size[1] * size[2];
  const flat = axes(dispatch) === 1;
  const touched = touches(view.cell === null ? [] : view.now(view.selected()), "by");
  const rank = (/** @type {(id: Id) => number} */ along) =>
    [...new Set(groups.map(({ id }) => along(id)))].toSorted((a, b) => a - b);
  const row = (/** @type {Id} */ id) => id[2] * counts[1] + id[1];
  const [xs, ys] = [rank((id) => id[0]), rank(row)];
  const across = Math.min(size[0], 32);
  const side = flat
    ? 23
    : Math.max(11, Math.min(each > 64 ? 14 : 23, Math.floor((ROOM / xs.length - 12) / across)));
  const invocation = (/** @type {number} */ index) => {
    const mark = view.invocationMark(index);
    const name = who(dispatch, index);
    const rests = !mark && !view.now(view.byInvocation[index]).length;
    return html(
      "button",
      {
        class: classes("invocation", mark, rests && "rests", index === view.invocation && "chosen"),
        title: `invocation ${name}${mark ? `, ${MARKS[mark].name}` : ""}`,
        "aria-label": `invocation ${name}`,
        "data-invocation": index,
        "data-touch": touched.get(index),
      },
      mark ? MARKS[mark].sign : flat && name.length < 4 && name,
    );
  };
  const boxes = groups.map(({ id }, group) =>
    html(
      "div",
      {
        class: "group",
        style: flat
          ? undefined
          : `grid-area: ${ys.indexOf(row(id)) + 1} / ${xs.indexOf(id[0]) + 1}`,
      },
      html("small", {}, `${across * side > 100 ? "workgroup " : ""}${idText(dispatch, id)}`),
      html(
        "div",
        { style: `--side: ${side}px; --columns: ${across}` },
        ...Array.from({ length: each }, (_, local) => invocation(group * each + local)),
      ),
    ),
  );
  const plural = counts[0] * counts[1] * counts[2] === 1 ? "" : "s";
  return html(
    "figure",
    { class: flat ? "wide" : undefined },
    html(
      "figcaption",
      {},
      html("b", {}, "Invocations"),
      ` ${sidesText(counts)} workgroup${plural} of ${sidesText(size)}`,
    ),
    html("div", { class: flat ? "groups" : "groups grid" }, ...boxes),
  );
}

/** @param {View} view */
export function wholeMap(view) {
  const { arrays, notes } = view.dispatch;
  const withRole = (/** @type {string} */ role) =>
    arrays.flatMap((array, which) => {
      const isShown = array.role === role && (array.group ?? view.group()) === view.group();
      return isShown ? [arrayMap(view, which)] : [];
    });
  return [
    ...notes.map((note) => html("p", { class: "note wide" }, note)),
    ...withRole("input"),
    groupsMap(view),
    ...withRole("shared"),
    ...withRole("output"),
  ];
}

/**
 * Each mark in the dispatch with its count. A click selects the first that has it.
 * @param {View} view
 */
export function legend(view) {
  const { cells, invocations } = view.dispatch;
  const marks = /** @type {Mark[]} */ (Object.keys(MARKS)).flatMap((mark) => {
    const kind = cells.some((cell) => cell.marks.includes(mark)) ? "cell" : "invocation";
    const has = (kind === "cell" ? cells : invocations).map((one) => one.marks.includes(mark));
    const count = counted(has.filter(Boolean).length, kind === "cell" ? "element" : kind);
    const key = html(
      "button",
      { class: "key", [`data-${kind}`]: has.indexOf(true) },
      html("span", { class: `${kind} ${mark}` }, MARKS[mark].sign),
      `${MARKS[mark].name}: ${count}`,
    );
    return has.includes(true) ? [key] : [];
  });
  const touch = (/** @type {string} */ letter, /** @type {string} */ name) =>
    html("span", { class: "key" }, html("span", { class: "cell", "data-touch": letter }), name);
  return [
    html("h2", {}, "The whole dispatch", html("small", {}, "Click an invocation or an element.")),
    ...marks,
    touch("R", "read"),
    touch("W", "written"),
  ];
}
