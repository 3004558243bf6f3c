// What is selected, and what follows from that.

import { page } from "./model.js";

/** @import {Access, Dispatch, Focus, Mark, Shown} from "./model.js" */

/** One dispatch, with one step of it or all, and one invocation or one cell selected. */
export class View {
  /** @param {number} index Which of the page's dispatches. */
  constructor(index) {
    this.index = index;
    /** @type {Dispatch} */
    this.dispatch = page.dispatches[index];
    const { invocations, cells, accesses, groups } = this.dispatch;
    /** @type {Access[][]} */
    this.byInvocation = invocations.map(() => []);
    /** @type {Access[][]} */
    this.byCell = cells.map(() => []);
    for (const access of accesses) {
      this.byInvocation[access.by].push(access);
      this.byCell[access.cell].push(access);
    }
    /** Stretches between barriers. */
    this.steps = 1 + Math.max(0, ...groups.map((group) => group.barriers.length));
    /** @type {number | null} */
    this.step = null;
    /** @type {number | null} */
    this.invocation = Math.max(
      0,
      invocations.findIndex((one) => one.accesses > 0),
    );
    /** @type {number | null} */
    this.cell = null;
    /** @type {Access | null} The mistake that a finding is about. */
    this.access = null;
  }

  /** @param {Partial<Focus>} focus */
  select({ access = null, invocation = null, cell = null }) {
    this.access = access === null ? null : this.dispatch.accesses[access];
    this.invocation = this.access?.by ?? invocation;
    this.cell = cell;
    const one = invocation === null ? null : this.dispatch.invocations[invocation];
    if (one?.marks.includes("absent")) this.step = this.dispatch.groups[one.group].missed;
    if (this.access && this.steps > 1) {
      this.step = this.rival(this.access)?.step === this.access.step ? this.access.step : null;
    }
  }

  /** @param {Access} access */
  rival(access) {
    return access.rival === undefined ? null : this.dispatch.accesses[access.rival];
  }

  /**
   * Those of `accesses` that lie in the chosen step.
   * @param {Access[]} accesses
   */
  now(accesses) {
    return accesses.filter((access) => this.step === null || access.step === this.step);
  }

  /** The accesses of the selected invocation or cell, in every step. */
  selected() {
    if (this.cell !== null) return this.byCell[this.cell];
    return this.byInvocation[this.invocation ?? 0] ?? [];
  }

  /** The selection's mistake in the chosen step, if it has one. */
  mistake() {
    const accesses = this.now(this.selected());
    return accesses.find((access) => access === this.access) ?? accesses.find((one) => one.mark);
  }

  /** The workgroup whose memory is shown. */
  group() {
    const { arrays, cells, invocations } = this.dispatch;
    const owner = this.cell === null ? null : arrays[cells[this.cell].array].group;
    return owner ?? invocations[this.invocation ?? this.selected()[0]?.by ?? 0]?.group ?? 0;
  }

  /**
   * What a cell holds when the chosen step begins or ends.
   * @param {number} cell
   * @param {"before" | "after"} when
   * @returns {Shown}
   */
  value(cell, when) {
    const { step } = this;
    const own = this.dispatch.cells[cell];
    if (step === null || (when === "after" && step === this.steps - 1)) return own[when];
    const last = when === "after" ? step : step - 1;
    return this.byCell[cell].findLast((one) => one.left && one.step <= last)?.left ?? own.before;
  }

  /**
   * The gravest mark of a cell or an invocation. An access marks it only in that access's step.
   * @param {Mark[]} marks
   * @param {Access[]} accesses
   */
  mark(marks, accesses) {
    const steady = (/** @type {Mark} */ mark) => !accesses.some((one) => one.mark === mark);
    const isLast = this.step === null || this.step === this.steps - 1;
    return marks.find((mark) =>
      steady(mark)
        ? isLast || (mark !== "wrong" && mark !== "unwritten")
        : this.now(accesses).some((one) => one.mark === mark),
    );
  }

  /** @param {number} cell */
  cellMark(cell) {
    return this.mark(this.dispatch.cells[cell].marks, this.byCell[cell]);
  }

  /** @param {number} invocation */
  invocationMark(invocation) {
    return this.mark(this.dispatch.invocations[invocation].marks, this.byInvocation[invocation]);
  }
}
