// The tester's editor. It hands back the loaded bytes until they are edited, and then keeps their line ends.

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
function part(id, kind) {
  const element = document.getElementById(id);
  if (element instanceof kind) return element;
  throw new TypeError(`the page has no ${id}`);
}

/** @param {() => void} onEdit */
function editorView(onEdit) {
  const [area, gutter] = [part("file", HTMLTextAreaElement), part("gutter", HTMLDivElement)];
  /** @type {{ text: string, bytes: Uint8Array<ArrayBuffer>, lineEnd: string }} */
  let given = { text: "", bytes: new Uint8Array(), lineEnd: "\n" };
  /** @type {Map<number, string>} */
  let severities = new Map();
  let [current, lineCount] = [0, 1];

  function draw() {
    gutter.style.transform = `translateY(${-area.scrollTop}px)`;
    fill(
      gutter,
      linesInView(area, lineCount).map((line) => numberedLine(line, severities.get(line), line === current, null)),
    );
  }

  function edited() {
    [current, lineCount] = [0, area.value.split("\n").length];
    draw();
    onEdit();
  }

  area.onscroll = draw;
  area.oninput = edited;
  window.addEventListener("resize", draw);
  return {
    area,
    /** @param {Uint8Array<ArrayBuffer>} bytes */
    set(bytes) {
      const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
      area.value = text;
      given = { text: area.value, bytes, lineEnd: text.match(/\r\n|\n|\r/)?.[0] ?? "\n" };
      edited();
    },
    bytes: () =>
      area.value === given.text ? given.bytes : new TextEncoder().encode(area.value.replaceAll("\n", given.lineEnd)),
    /** @param {Target} target */
    mark(target) {
      severities = severityByLine(target);
      draw();
    },
    /** @type {GoTo} */
    goTo(line) {
      current = line;
      if (line) scrollToLine(area, line);
      draw();
    },
  };
}
