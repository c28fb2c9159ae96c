// The parts that the report and the tester share: messages, changes, AI crawlers and pages.

/** @param {Problem} problem @param {string | null} source @param {GoTo} goTo */
function problemView(problem, source, goTo) {
  const ownLine = (/** @type {Problem["labels"][0]} */ label) => (label.file === source ? label.line : null);
  const labels = problem.labels.map((label) => {
    const place = label.file === source ? `line ${label.line}` : `${visible(label.file)}:${label.line}`;
    const remark = label.label !== "here" && make("span", "muted", " ", prose(label.label));
    return make("p", "label", lineLink(ownLine(label), goTo, place), " ", code(label.source.trim()), remark);
  });
  const [help, ...toPaste] = problem.help?.split("\n") ?? [];
  return make(
    "li",
    "entry",
    make("p", "kind", badge(problem.severity), make("span", "muted", problem.code)),
    make("p", "message", lineLink(problem.labels.map(ownLine).find(Boolean), goTo, prose(problem.message))),
    labels,
    problem.notes.map((note) => make("p", "muted", prose(note))),
    help && make("p", "help", prose(help)),
    toPaste.length > 0 && make("pre", {}, visible(toPaste.join("\n"))),
  );
}

/** Notes are folded. @param {Target} target @param {GoTo} goTo */
function messagesView({ messages: { rows, omitted }, source }, goTo) {
  const listed = (/** @type {Some<Problem>} */ some) => {
    const list = make("ul");
    return [list, paged(list, some, (problem) => problemView(problem, source, goTo), 25)];
  };
  const notes = rows.filter(({ severity }) => severity === "note");
  const graver = rows.filter(({ severity }) => severity !== "note");
  return [
    ...(graver.length ? listed({ rows: graver, omitted }) : [make("p", "empty", "Nothing to mend.")]),
    notes.length > 0 &&
      make("details", {}, make("summary", {}, counted(notes.length, "note")), listed({ rows: notes, omitted: 0 })),
  ];
}

/** @param {string[]} sentences */
function remarksView(sentences) {
  return (
    sentences.length > 0 &&
    make(
      "ul",
      "remarks",
      sentences.slice(0, 200).map((sentence) => make("li", {}, prose(sentence))),
    )
  );
}

/** @param {Comparison} comparison @param {GoTo} goTo */
function changesView({ changes, diff, remarks, headline }, goTo) {
  const [list, lines] = [make("ul"), make("div", "diff")];
  const change = (/** @type {Change} */ { who, to, what, causes }) =>
    make(
      "li",
      "entry",
      make(
        "p",
        "message",
        badge(to === "allowed" ? "gain" : "loss"),
        " ",
        lineLink(causes[0].line, goTo, prose(`${who} ${what}`)),
      ),
      causes.map(({ text, line }) => make("p", "label muted", lineLink(line, goTo, prose(text)))),
    );
  const signs = { hunk: "", kept: "  ", removed: "− ", added: "+ " };
  const moreLines = paged(lines, diff, ([mark, text]) => make("div", mark, signs[mark] + visible(text)), 200);
  return [
    changes.rows.length ? list : make("p", "empty", `${headline}.`),
    paged(list, changes, change, 25),
    remarksView(remarks),
    diff.rows.length > 0 &&
      make("details", {}, make("summary", {}, "Text diff"), make("div", "scroller", lines), moreLines),
  ];
}

/** @param {AiCrawler[]} crawlers @param {GoTo} goTo */
function aiView(crawlers, goTo) {
  /** @type {Record<string, string>} */
  const purposes = { "ai-training": "Training", "ai-search": "Search", "ai-user": "User request" };
  const rows = crawlers.map(({ token, operator, category, before, standing, caveat, line }) => {
    const was = before && before !== standing && make("span", "was", ` was ${before.replace("-", " ")}`);
    const name = make("th", { scope: "row" }, token, caveat && [" ", make("span", "tag", caveat)]);
    return make(
      "tr",
      {},
      name,
      make("td", {}, lineLink(line, goTo, badge(standing)), was),
      make("td", "muted", purposes[category]),
      make("td", "muted", operator),
    );
  });
  return table(["Crawler", "The site is", "Purpose", "Operator"], make("tbody", {}, rows));
}

/** @param {Inspection} page @param {GoTo} goTo */
function pageView(page, goTo) {
  const body = make("tbody");
  const footer = paged(body, { rows: page.resources, omitted: 0 }, ({ type, url, bot, verdict, rule, note }) => {
    const why = [rule && `line ${rule.line}`, bot !== page.bot && `as ${bot}`, note].filter(Boolean).join(", ");
    return make(
      "tr",
      {},
      make("th", { scope: "row", title: url }, code(url)),
      make("td", {}, lineLink(rule?.line, goTo, badge(verdict))),
      make("td", "muted", type),
      make("td", "muted", why),
    );
  });
  const noindex = page.noindex.map((source) => make("p", "empty", badge("warning", "noindex"), " ", code(source)));
  return [
    make("p", "empty", code(page.url), ` as ${visible(page.bot)}`),
    ...noindex,
    table(["Resource", "Verdict", "Type", "Why"], body),
    footer,
  ];
}
