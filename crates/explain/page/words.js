// Names, short numbers, and the sentence under the close-up.

import { page } from "./model.js";

/** @import {Access, Dispatch, Id} from "./model.js" */
/** @import {View} from "./view.js" */

export const VERBS = { read: "reads", write: "writes", atomic: "updates" };

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(dispatch: Dispatch) => number} */
export const axes = ({ counts, size }) =>
  1 +
  Math.max(
    0,
    [0, 1, 2].findLastIndex((axis) => counts[axis] * size[axis] > 1),
  );

/** @type {(dispatch: Dispatch, id: Id) => string} */
export const idText = (dispatch, id) =>
  axes(dispatch) === 1 ? String(id[0]) : `(${id.slice(0, axes(dispatch)).join(", ")})`;

/** @type {(dispatch: Dispatch, invocation: number) => string} */
export const who = (dispatch, invocation) =>
  idText(dispatch, dispatch.invocations[invocation].global);

/** @type {(line: number | null | undefined) => string} */
export const lineText = (line) => (typeof line === "number" ? page.lines[line].label : "?");

/** @type {(dispatch: Dispatch, access: Access) => string} */
export const target = (dispatch, access) => dispatch.cells[access.cell].name + (access.part ?? "");

/**
 * A vector or struct without its field names, and with three digits to a number.
 * @type {(text: string) => string}
 */
const terse = (text) =>
  text
    .replaceAll(/[^\s(]+: /g, "")
    .replaceAll(/\d+\.\d+/g, (n) => String(Number(Number(n).toPrecision(3))));

/**
 * A value in at most `room` characters, rounded if need be; or nothing.
 * @type {(text: string, room: number) => string}
 */
export const shorten = (full, room) => {
  const text = full.length > room && full.startsWith("(") ? terse(full) : full;
  if (text.length <= room) return text;
  const rounded = [4, 3, 2, 1].map((digits) => String(Number(Number(text).toPrecision(digits))));
  const isFraction = /^-?[\d.]*[.e][\d.e-]*$/.test(text);
  const fitting = isFraction && rounded.find((each) => each.length <= room);
  return fitting || (room > 4 ? `${text.slice(0, room - 1)}…` : "");
};

/**
 * Where the chosen step begins and ends.
 * @param {View} view
 */
export function stepText(view) {
  const { step } = view;
  if (step === null) return `${counted(view.steps - 1, "barrier")}. Step from one to the next.`;
  const { barriers } = view.dispatch.groups[view.group()];
  if (step > barriers.length) return "This workgroup has ended.";
  const barrier = (/** @type {number} */ at) => `the barrier on line ${lineText(barriers[at])}`;
  const [from, to] = [step ? barrier(step - 1) : "the start", step < barriers.length];
  return `From ${from} to ${to ? barrier(step) : "the end"}.`;
}

/** @type {(view: View, access: Access) => string} */
function mistakeText(view, access) {
  const { dispatch } = view;
  const name = `\`${target(dispatch, access)}\``;
  const act = (/** @type {Access} */ { by, kind, line }, /** @type {string} */ what) =>
    `${who(dispatch, by)} ${VERBS[kind]} ${what} on line ${lineText(line)}`;
  const first = `Invocation ${act(access, name)}`;
  if (access.mark === "outside") return `${first}, but there is no such element.`;
  if (access.mark === "uninitialized") return `${first}, before anything has written it.`;
  const rival = view.rival(access);
  if (!rival) return `${first}, in a race with another invocation.`;
  const apart = dispatch.invocations[access.by].group !== dispatch.invocations[rival.by].group;
  const why = apart ? "They are in different workgroups" : "No barrier orders them";
  return `${first}, and invocation ${act(rival, "it")}. ${why}, so either may come first.`;
}

/** @type {(view: View, index: number) => string} */
function cellText(view, index) {
  const { name, after, expected, marks } = view.dispatch.cells[index];
  const wanted = expected?.text ? ` It should be ${expected.text}.` : "";
  if (marks.includes("unwritten")) return `No invocation writes \`${name}\`.${wanted}`;
  if (marks.includes("wrong")) return `\`${name}\` ends as ${after.text}.${wanted}`;
  const accesses = view.now(view.byCell[index]);
  const parts = Object.entries(VERBS).flatMap(([kind, verb]) => {
    const by = [...new Set(accesses.filter((one) => one.kind === kind).map((one) => one.by))];
    if (by.length > 1) return [`${by.length} invocations ${verb.slice(0, -1)} it`];
    return by.map((only) => `invocation ${who(view.dispatch, only)} ${verb} it`);
  });
  return `\`${name}\`: ${parts.join(", and ") || "no invocation here touches it"}.`;
}

/** @type {(view: View, index: number) => string} */
function invocationText(view, index) {
  const { dispatch } = view;
  const { marks, accesses: total } = dispatch.invocations[index];
  const name = `Invocation ${who(dispatch, index)}`;
  if (marks.includes("absent")) return `${name} never reaches a barrier at which others wait.`;
  if (marks.includes("stuck")) return `${name} was still in its loop when it was stopped.`;
  if (marks.includes("idle")) return `${name} is idle: it reads and writes nothing.`;
  if (view.step === null && total > view.byInvocation[index].length) {
    return `${name} makes ${total.toLocaleString("en")} accesses.`;
  }
  const accesses = view.now(view.byInvocation[index]);
  const parts = Object.entries(VERBS).flatMap(([kind, verb]) => {
    const own = accesses.filter((one) => one.kind === kind);
    const names = [...new Set(own.map((one) => `\`${dispatch.cells[one.cell].name}\``))];
    const what = names.length > 3 ? counted(names.length, "element") : names.join(", ");
    return names.length ? [`${verb} ${what}`] : [];
  });
  return `${name} ${parts.join(" and ") || "reads and writes nothing in this step"}.`;
}

/**
 * What the close-up shows, in a sentence or two.
 * @param {View} view
 */
export function caption(view) {
  const mistake = view.mistake();
  if (mistake) return mistakeText(view, mistake);
  if (view.cell !== null) return cellText(view, view.cell);
  return view.dispatch.invocations.length ? invocationText(view, view.invocation ?? 0) : "";
}
