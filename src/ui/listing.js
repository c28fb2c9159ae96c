// The numbered file of a report. Only the lines in view are drawn, so its length does not matter.

/** @param {Target} target */
function listingView(target) {
  const [lines, severities] = [target.lines ?? [], severityByLine(target)];
  let current = 0;
  const sheet = make("div", "sheet");
  sheet.style.height = `${lines.length * LINE_HEIGHT}px`;
  const element = make(
    "div",
    { className: "listing", tabIndex: 0, role: "region", ariaLabel: "The file", onscroll: draw },
    sheet,
  );

  function draw() {
    fill(
      sheet,
      linesInView(element, lines.length).map((line) =>
        numberedLine(line, severities.get(line), line === current, visible(lines[line - 1])),
      ),
    );
  }

  draw();
  return {
    element: lines.length ? element : make("p", "empty", "There are no lines."),
    /** @type {GoTo} */
    goTo(line) {
      current = line;
      if (line) scrollToLine(element, line);
      draw();
    },
  };
}
