// Added to a page by the tests: clicks each selector in turn, and reports what is shown after each.

/** @type {(selector: string, show?: (element: Element) => string | null) => (string | null)[]} */
const all = (selector, show = (element) => element.textContent) =>
  [...document.querySelectorAll(selector)].map(show);

/** @type {(element: Element) => string} */
const named = (element) => `${element.getAttribute("aria-label")} ${element.textContent}`.trim();

const look = () => ({
  heading: all("#heading").join(""),
  finding: all(".finding.open button, .finding.clean").join(""),
  caption: all("#caption").join(""),
  controls: all("#controls").join(""),
  closeup: all("#closeup .name"),
  orders: all("#closeup .order"),
  legend: all("#legend button"),
  notes: all("#map .note"),
  touched: all(
    "#map [data-touch]",
    (e) => `${e.getAttribute("data-touch")} ${e.getAttribute("aria-label")}`,
  ),
  marked: all(
    "#map :is(.race, .outside, .unwritten, .wrong, .absent, .uninitialized, .stuck)",
    named,
  ),
  flagged: all(".line.flagged .number"),
  ran: all(".line.ran .number"),
  did: all(".did"),
  source: all(".line pre"),
  counters: all("#counters tr"),
  elements: document.querySelectorAll("img, iframe, a, link, [src]").length,
});

/**
 * Clicks where a mouse would, so that a hidden or covered element fails.
 * @param {string} selector
 */
function click(selector) {
  const element = document.querySelector(selector);
  if (!element) throw new Error(`nothing matches ${selector}`);
  element.scrollIntoView({ block: "end" });
  const { x, y, width, height } = element.getBoundingClientRect();
  const hit = document.elementFromPoint(x + width / 2, y + height / 2);
  if (!hit || !element.contains(hit)) throw new Error(`${selector} is covered`);
  hit.dispatchEvent(new MouseEvent("click", { bubbles: true }));
}

/** @type {string[]} */
const errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("load", () => {
  const seen = [look()];
  try {
    for (const selector of JSON.parse(document.getElementById("clicks")?.textContent ?? "")) {
      click(selector);
      seen.push(look());
    }
  } catch (error) {
    errors.push(String(error));
  }
  document.body.textContent = `REPORT${JSON.stringify({ seen, errors })}REPORT`;
});
