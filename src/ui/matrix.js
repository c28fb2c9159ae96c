// The URL × crawler matrix, with filters and the trace of the chosen verdict.

const CELLS_PER_PAGE = 1200;

/** @param {string} url @param {Trace} trace @param {GoTo} goTo */
function traceView(url, trace, goTo) {
  const cite = (/** @type {Rule} */ rule) => [
    lineLink(rule.line, goTo, `line ${rule.line}: `, code(rule.text)),
    ` (${counted(rule.octets, "octet")})`,
  ];
  /** @type {[string, Child | Child[]][]} */
  const steps = [
    ["Reads", lineLink(trace.group_line, goTo, trace.reads)],
    ["Dialect", trace.dialect],
    ["Decided by", trace.rule ? cite(trace.rule) : "no rule: none matches, so it is allowed"],
    ["Which beat", trace.beat && cite(trace.beat)],
    ["But", trace.note],
  ];
  return [
    make("p", {}, badge(trace.verdict), " ", code(url), ` for ${visible(trace.bot)}`),
    make(
      "dl",
      {},
      steps.flatMap(([name, text]) => (text ? [make("dt", {}, name), make("dd", {}, text)] : [])),
    ),
  ];
}

/** One tab stop for the whole grid, and arrow keys inside it. @param {KeyboardEvent} event */
function moveInGrid(event) {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
  const cell = event.target instanceof Element && event.target.closest("td");
  const row = cell && cell.closest("tr");
  if (!step || !row) return;
  event.preventDefault();
  const next = row.closest("tbody")?.rows[row.sectionRowIndex + step[0]]?.cells[cell.cellIndex + step[1]];
  next?.querySelector("button")?.focus();
}

/** Keeps its filters and its chosen cell when it is given a new matrix. @param {GoTo} goTo */
function matrixView(goTo) {
  /** @type {Matrix} */
  let matrix = { bots: [], traces: [], rows: [], omitted: 0 };
  let chosen = { url: "", bot: "" };
  const byUrl = make("input", { type: "search", placeholder: "Filter URLs", ariaLabel: "Filter URLs", oninput: draw });
  const byBot = make("input", {
    type: "search",
    placeholder: "Filter crawlers",
    ariaLabel: "Filter crawlers",
    oninput: draw,
  });
  const choices = ["allowed", "blocked", "inconclusive"].map((value) => make("option", { value }, `With ${value}`));
  const byVerdict = make(
    "select",
    { ariaLabel: "Filter verdicts", onchange: draw },
    make("option", { value: "" }, "All verdicts"),
    choices,
  );
  const grid = make("div", { className: "matrix", onkeydown: moveInGrid });
  const trace = make("div", { className: "trace", ariaLive: "polite" });

  /** @param {string} url @param {Trace} own */
  function cell(url, own) {
    const show = () => {
      grid.querySelector("[aria-pressed=true]")?.setAttribute("aria-pressed", "false");
      element.ariaPressed = "true";
      fill(trace, traceView(url, own, goTo));
    };
    const choose = () => {
      chosen = { url, bot: own.bot };
      show();
      goTo(own.rule?.line ?? own.group_line ?? 0);
    };
    const element = button("cell", choose, badge(own.verdict));
    Object.assign(element, { tabIndex: -1, ariaLabel: `${url} is ${own.verdict} for ${own.bot}` });
    element.onfocus = () => {
      grid.querySelector(".cell[tabindex='0']")?.setAttribute("tabindex", "-1");
      element.tabIndex = 0;
    };
    if (chosen.url === url && chosen.bot === own.bot) show();
    return make("td", {}, element);
  }

  function draw() {
    const fits = (/** @type {string} */ text, /** @type {HTMLInputElement} */ filter) =>
      text.toLowerCase().includes(filter.value.toLowerCase());
    const columns = matrix.bots.flatMap((bot, column) => (fits(bot, byBot) ? [column] : []));
    const hasVerdict = (/** @type {number[]} */ cells) =>
      columns.some((column) => !byVerdict.value || matrix.traces[cells[column]].verdict === byVerdict.value);
    const rows = matrix.rows.filter(([url, cells]) => fits(url, byUrl) && hasVerdict(cells));
    fill(trace, make("p", "muted", rows.length ? "Choose a verdict to see why." : "No URL and crawler to show."));
    const body = make("tbody");
    const row = (/** @type {Matrix["rows"][0]} */ [url, cells]) =>
      make(
        "tr",
        {},
        make("th", { scope: "row", title: url }, code(url)),
        columns.map((column) => cell(url, matrix.traces[cells[column]])),
      );
    const footer = paged(
      body,
      { rows, omitted: matrix.omitted },
      row,
      Math.min(100, Math.ceil(CELLS_PER_PAGE / (columns.length || 1))),
    );
    fill(
      grid,
      rows.length > 0 && [table(["URL", ...columns.map((column) => visible(matrix.bots[column]))], body), footer],
    );
    body.querySelector(".cell")?.setAttribute("tabindex", "0");
  }

  return {
    element: make("div", {}, make("div", "toolbar", byUrl, byBot, byVerdict), grid, trace),
    /** @param {Matrix} next */
    show(next) {
      matrix = next;
      draw();
    },
  };
}
