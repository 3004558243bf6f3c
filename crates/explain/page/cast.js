// Chooses the invocations, accesses and cells of the close-up.

/** @import {Access} from "./model.js" */
/** @import {View} from "./view.js" */

/**
 * @typedef {object} Cast
 * @property {number[]} invocations
 * @property {Access[]} accesses
 * @property {number[]} read The cells of the upper row.
 * @property {number[]} written The cells of the lower row.
 * @property {number} more How many accesses there was no room for.
 */

/** The most cells in a row, and the most wires. */
const [ROW, WIRES] = [11, 40];

/**
 * The invocations to build the close-up around, the most important first.
 * @param {View} view
 * @returns {number[]}
 */
function leads(view) {
  if (view.cell === null) return [view.invocation ?? 0];
  const touching = view.now(view.selected()).map((access) => access.by);
  if (touching.length) return [...new Set(touching)].slice(0, 8);
  // Nothing touches the cell, so show the invocation that lies where it does.
  const { cells, arrays, invocations } = view.dispatch;
  const { x, y, array } = cells[view.cell];
  const index = y * arrays[array].width + x;
  const distances = invocations.map(({ global: [gx, gy] }) =>
    arrays[array].grid ? Math.abs(gx - x) + Math.abs(gy - y) : Math.abs(gx - index),
  );
  return [distances.indexOf(Math.min(...distances))];
}

/**
 * Chooses as many invocations, accesses and cells as there is room for.
 * @param {View} view
 * @returns {Cast}
 */
export function cast(view) {
  const { cells, invocations: all } = view.dispatch;
  const mistake = view.mistake();
  const chosen = view.cell ?? mistake?.cell;
  const own = view.cell === null ? null : cells[view.cell];
  const beside = cells.flatMap((cell, index) => {
    const near =
      own && cell.array === own.array && cell.y === own.y && Math.abs(cell.x - own.x) < 3;
    return index === view.cell || (near && cell.marks.includes("unwritten")) ? [index] : [];
  });
  const rows = (/** @type {Access[]} */ accesses) => {
    const writes = accesses.filter((one) => one.kind !== "read").map((one) => one.cell);
    const isOutput = (/** @type {number} */ cell) =>
      view.dispatch.arrays[cells[cell].array].role === "output" && !view.byCell[cell].length;
    const written = new Set([...writes, ...beside.filter(isOutput)]);
    const others = [...accesses.map((one) => one.cell), ...beside];
    return { written: [...written], read: [...new Set(others.filter((c) => !written.has(c)))] };
  };
  const fits = (/** @type {Access[]} */ accesses) => {
    const { read, written } = rows(accesses);
    return Math.max(read.length, written.length) <= ROW && accesses.length <= WIRES;
  };
  const wires = (/** @type {number} */ by) => {
    const distinct = new Map();
    for (const one of view.now(view.byInvocation[by])) {
      const key = `${one.cell} ${one.kind}`;
      if (!distinct.get(key)?.mark) distinct.set(key, one);
    }
    return /** @type {Access[]} */ ([...distinct.values()]);
  };

  const invocations = leads(view).filter((by) => by in all);
  /** @type {Access[]} */
  let accesses = [];
  const rank = (/** @type {Access} */ one) => (one.cell === chosen ? 0 : one.mark ? 1 : 2);
  const wanted = invocations.flatMap(wires);
  let more = 0;
  for (const access of wanted.toSorted((a, b) => rank(a) - rank(b))) {
    if (fits([...accesses, access])) accesses.push(access);
    else more += 1;
  }
  const [anchor] = invocations;
  const alone = !more && invocations.length === 1;
  for (const side of alone ? [-1, 1, -2, 2, -3, 3, -4, 4, 5, -5, 6, -6, 7, -7] : []) {
    const by = anchor + side;
    const isNext = invocations.includes(by - Math.sign(side)) && by in all;
    if (!isNext || invocations.length === 8) continue;
    const [here, there] = [all[anchor].global, all[by].global];
    const wider = [...accesses, ...wires(by)];
    if (there[0] === here[0] + side && there[1] === here[1] && fits(wider)) {
      invocations.push(by);
      accesses = wider;
    }
  }
  const inOrder = (/** @type {number[]} */ row) =>
    row.toSorted((a, b) => {
      const [p, q] = [cells[a], cells[b]];
      return p.array - q.array || p.y - q.y || p.x - q.x;
    });
  const { read, written } = rows(accesses);
  const sorted = invocations.toSorted((a, b) => a - b);
  return { invocations: sorted, accesses, read: inOrder(read), written: inOrder(written), more };
}
