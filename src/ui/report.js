// Lays out a report: the outcome first, then one target at a time beside its file.

const MOST_TABS = 8;

/** @param {Target} target */
function casesView({ cases }) {
  const list = make("ul");
  const row = (/** @type {Target["cases"]["rows"][0]} */ { name, status, message }) =>
    make(
      "li",
      "case",
      badge(status),
      make("span", {}, visible(name), status === "skipped" && message && make("span", "muted", " · ", prose(message))),
    );
  return [list, paged(list, cases, row, 12)];
}

/** @param {RunReport} report @param {Target} target */
function targetView(report, target) {
  const { element: listing, goTo } = listingView(target);
  const { matrix, comparison, loosened } = target;
  const verdicts = matrixView(goTo);
  if (matrix) verdicts.show(matrix);
  const isLinted = report.command === "check" || report.command === "lint";
  const findings = (isLinted || target.messages.rows.length > 0) && card("Findings", null, messagesView(target, goTo));
  const cards = [
    target.notices.length > 0 && make("div", "card", remarksView(target.notices)),
    report.command !== "test" && findings,
    loosened.length > 0 && card("This change loosens the policy", null, remarksView(loosened)),
    comparison &&
      card("Verdict changes", make("span", {}, "since ", code(comparison.base)), changesView(comparison, goTo)),
    !!matrix?.rows.length &&
      card("Verdicts", report.command === "check" && "a sample stands for each pattern", verdicts.element),
    report.command === "test" && findings,
    target.pages.length > 0 &&
      card(
        "Pages",
        null,
        target.pages.flatMap((page) => pageView(page, goTo)),
      ),
    target.ai.length > 0 && card("AI crawlers", null, aiView(target.ai, goTo)),
    report.command === "check" && card("Checks", null, casesView(target)),
  ];
  const file =
    target.source !== null && card(visible(target.source), counted(target.lines?.length ?? 0, "line"), listing);
  return [make("div", "stack", cards), file && make("div", "stack pinned", file)];
}

/** @param {Target[]} targets @param {(position: number) => void} show */
function targetPicker(targets, show) {
  if (targets.length > MOST_TABS) {
    const options = targets.map(({ name, outcome }) =>
      make("option", {}, `${STATES[outcome][1]} ${outcome}: ${visible(name)}`),
    );
    const select = make("select", { ariaLabel: "Target", onchange: () => show(select.selectedIndex) }, options);
    return make("nav", {}, select);
  }
  const choose = (/** @type {number} */ position) => {
    tabs.forEach((tab, at) => (tab.ariaPressed = String(at === position)));
    show(position);
  };
  const tabs = targets.map(({ name, outcome }, at) => button("", () => choose(at), visible(name), " ", badge(outcome)));
  tabs[0].ariaPressed = "true";
  return make("nav", { ariaLabel: "Targets" }, tabs);
}

/** @param {RunReport} report */
function drawReport(report) {
  const gravity = (/** @type {Target} */ target) => ["pass", "fail", "error"].indexOf(target.outcome);
  const targets = [...report.targets].sort((a, b) => gravity(b) - gravity(a));
  const main = make("main", "columns");
  const show = (/** @type {number} */ position) => fill(main, targetView(report, targets[position]));
  const isFinding = report.outcome === "fail" && (report.command === "diff" || report.command === "test");
  const [tone, sign] = isFinding ? ["info", report.command === "diff" ? "±" : "i"] : STATES[report.outcome];
  const context = make(
    "p",
    "muted",
    make("b", "brand", "robotgate"),
    ` ${report.command}`,
    report.policy && [" · ", code(report.policy)],
  );
  const banner = make(
    "header",
    "banner",
    make("span", { className: `sign ${tone}`, ariaHidden: "true" }, sign),
    make("div", {}, context, make("h1", {}, prose(report.headline))),
  );
  document.body.append(make("div", "page", banner, targets.length > 1 && targetPicker(targets, show), main));
  show(0);
}

drawReport(/** @type {RunReport} */ (pageData()));
