// Builds elements. Text only ever becomes text nodes, so nothing from a file or a site is markup.

/** @typedef {Node | string | null | undefined | false} Child */

/** The height of a line of the file, as `--line` in base.css has it. */
const LINE_HEIGHT = 22;

/** Each state has a sign as well as a colour. @type {Record<string, [tone: string, sign: string]>} */
const STATES = {
  pass: ["good", "✓"],
  allowed: ["good", "✓"],
  open: ["good", "✓"],
  gain: ["good", "+"],
  fail: ["bad", "✕"],
  blocked: ["bad", "✕"],
  error: ["bad", "!"],
  loss: ["bad", "−"],
  warning: ["warn", "▲"],
  inconclusive: ["warn", "?"],
  "partly-blocked": ["warn", "◐"],
  note: ["info", "i"],
  skipped: ["info", "–"],
};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties or just a class
 * @param {(Child | Child[])[]} children
 */
function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  fill(element, ...children);
  return element;
}

/** @param {Element} element @param {(Child | Child[])[]} children */
function fill(element, ...children) {
  element.replaceChildren(...children.flat().flatMap((child) => child || []));
}

/** @returns {unknown} */
function pageData() {
  return JSON.parse(document.getElementById("data")?.textContent ?? "null");
}

/** Controls and marks that hide or reorder text become visible. @param {string} text */
function visible(text) {
  return text.replace(/[\0-\x08\x0b-\x1f\x7f-\x9f\xad\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff]/g, "\ufffd");
}

/** @param {string} text */
function code(text) {
  return make("code", {}, visible(text));
}

/** A sentence in which input stands between runs of backticks. @param {string} sentence */
function prose(sentence) {
  const parts = sentence.split(/(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/s);
  return parts.map((part, at) => [visible(part), null, code(part.replace(/^ (.*) $/s, "$1"))][at % 3]);
}

/** @param {number} number @param {string} noun */
function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {string} state @param {string} text */
function badge(state, text = state.replace("-", " ")) {
  const [tone, sign] = STATES[state];
  return make("span", `badge ${tone}`, make("span", { ariaHidden: "true" }, sign), text);
}

/** @param {string} className @param {() => void} onclick @param {(Child | Child[])[]} children */
function button(className, onclick, ...children) {
  return make("button", { type: "button", className, onclick }, ...children);
}

/** Text that leads to its line, if it has one. @param {number | null | undefined} line @param {GoTo} goTo @param {(Child | Child[])[]} children */
function lineLink(line, goTo, ...children) {
  return line ? button("link", () => goTo(line), ...children) : make("span", {}, ...children);
}

/** @param {string} title @param {Child} aside @param {(Child | Child[])[]} children */
function card(title, aside, ...children) {
  const head = make("header", {}, make("h2", {}, title), make("span", "aside", aside));
  return make("section", { className: "card", ariaLabel: title }, head, ...children);
}

/** @param {string[]} titles @param {HTMLElement} body */
function table(titles, body) {
  const head = make(
    "thead",
    {},
    make(
      "tr",
      {},
      titles.map((title) => make("th", { scope: "col" }, title)),
    ),
  );
  return make("div", "scroller", make("table", {}, head, body));
}

/**
 * Fills `list` a page at a time, and returns the footer that asks for more.
 * @template Row
 * @param {HTMLElement} list
 * @param {Some<Row>} some
 * @param {(row: Row) => HTMLElement} draw
 */
function paged(list, { rows, omitted }, draw, pageSize = 50) {
  const footer = make("footer");
  const more = () => {
    list.append(...rows.slice(list.children.length, list.children.length + pageSize).map(draw));
    const left = rows.length - list.children.length;
    next.textContent = `Show more (${left.toLocaleString("en")} left)`;
    next.hidden = left === 0;
    footer.hidden = left === 0 && omitted === 0;
  };
  const next = button("", more);
  fill(footer, next, omitted > 0 && `${counted(omitted, "more row")} did not fit here. The JSON report has all.`);
  more();
  return footer;
}

/** The numbers of the lines in view. @param {HTMLElement} scroller @param {number} total */
function linesInView(scroller, total) {
  const first = Math.max(1, Math.floor(scroller.scrollTop / LINE_HEIGHT) - 4);
  const last = Math.min(total, first + Math.ceil(window.innerHeight / LINE_HEIGHT) + 8);
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, at) => first + at);
}

/** @param {HTMLElement} scroller @param {number} line */
function scrollToLine(scroller, line) {
  scroller.scrollTop = (line - 0.5) * LINE_HEIGHT - scroller.clientHeight / 2;
  scroller.scrollIntoView({ block: "nearest" });
}

/** The gravest message on each line of the target's own file. @param {Target} target */
function severityByLine(target) {
  const shown = target.messages.rows.filter(
    ({ severity, labels }) => severity !== "note" && labels[0]?.file === target.source,
  );
  return new Map(shown.reverse().map(({ severity, labels }) => [labels[0].line, severity]));
}

/** @param {number} line @param {string | undefined} severity @param {boolean} isCurrent @param {Child} text */
function numberedLine(line, severity, isCurrent, text) {
  const [tone, sign] = severity ? STATES[severity] : ["", ""];
  const number = make("span", "number", make("b", { className: tone, title: severity ?? "" }, sign), String(line));
  const row = make("div", { className: "line", ariaCurrent: isCurrent ? "true" : null }, number, text);
  row.style.top = `${(line - 1) * LINE_HEIGHT}px`;
  return row;
}
