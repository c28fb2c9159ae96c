// Wires the tester's page to the local server, which gives every verdict.

const TYPING_PAUSE_MS = 120;

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @param {string} text */
function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/**
 * @template {keyof Answers} Name
 * @param {Name} name
 * @param {object} question
 * @returns {Promise<Answers[Name]>}
 */
async function ask(name, question) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(question) };
  const response = await fetch(`/api/${name}`, request).catch(() => null);
  if (!response) throw new Error("The tester is not running: start `robotgate serve` again.");
  if (!response.ok)
    throw new Error(
      response.status === 413 ? "This is past the tester's limit of 16 MiB a request." : await response.text(),
    );
  const answer = await response.json();
  if (answer.problem) throw new Error([answer.problem.message, ...answer.problem.notes].join("; "));
  return answer;
}

/** @param {Start} start */
function runTester(start) {
  const box = (/** @type {string} */ id) => part(id, HTMLElement);
  const urls = part("urls", HTMLTextAreaElement);
  const editor = editorView(schedule);
  const verdicts = matrixView(editor.goTo);
  const bots = crawlerPicker(start, schedule, copy);
  let [original, policy] = ["", ""];
  let [typing, fading, latest] = [0, 0, 0];

  /** @param {string} sentence */
  function say(sentence, state = "pass") {
    fill(box("status"), badge(state, ""), make("span", {}, prose(sentence)));
    clearTimeout(fading);
    fading = setTimeout(() => fill(box("status")), state === "pass" ? 4000 : 15000);
  }

  /** Runs `work` on an event, and says why if it fails. @param {() => Promise<void>} work */
  function action(work) {
    return (/** @type {Event | void} */ event) => {
      event?.preventDefault();
      work().catch((error) => say(error.message, "error"));
    };
  }

  /** @param {string} text @param {string} what */
  function copy(text, what) {
    action(() => navigator.clipboard.writeText(text).then(() => say(`Copied ${what}`)))();
  }

  /** Old verdicts stay dimmed until new ones come. */
  function schedule() {
    const size = editor.bytes().length;
    const words = `${counted(size, "byte")} of ${start.limit / 1024} KiB`;
    fill(box("size"), size > start.limit ? badge("error", words) : words);
    box("results").ariaBusy = "true";
    latest += 1;
    clearTimeout(typing);
    typing = setTimeout(action(judge), TYPING_PAUSE_MS);
  }

  async function judge() {
    const own = latest;
    const answer = await ask("judge", { file: toBase64(editor.bytes()), original, urls: urls.value, bots: bots() });
    const { target } = answer;
    if (own !== latest) return;
    policy = answer.policy;
    editor.mark(target);
    if (target.matrix) verdicts.show(target.matrix);
    redraw(
      "findings",
      editor.area.value ? messagesView(target, editor.goTo) : [make("p", "empty", "Findings appear as you type.")],
    );
    redraw(
      "changes",
      target.comparison
        ? changesView(target.comparison, editor.goTo)
        : [make("p", "empty", "Undecided: see the findings.")],
    );
    fill(box("url-notices"), remarksView(answer.url_notices));
    fill(box("ai"), aiView(target.ai, editor.goTo));
    box("results").ariaBusy = "false";
  }

  /** What was unfolded stays so. @param {string} id @param {Child[]} children */
  function redraw(id, children) {
    const wasOpen = box(id).querySelector("details")?.open ?? false;
    fill(box(id), children);
    box(id).querySelector("details")?.toggleAttribute("open", wasOpen);
  }

  /** @param {Loaded} loaded */
  function load({ name, file, notices }) {
    original = file;
    fill(box("name"), visible(name));
    fill(box("served"), remarksView(notices));
    fill(box("page"));
    editor.set(fromBase64(file));
  }

  /** @param {File | undefined} file */
  async function open(file) {
    if (file) load({ name: file.name, file: toBase64(new Uint8Array(await file.arrayBuffer())), notices: [] });
  }

  function download() {
    const href = URL.createObjectURL(new Blob([editor.bytes()], { type: "text/plain" }));
    make("a", { href, download: "robots.txt" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  async function fix() {
    const preset = part("preset", HTMLSelectElement).value;
    const sent = toBase64(editor.bytes());
    const { file, edits, unmended } = await ask("fix", { file: sent, presets: preset ? [preset] : [] });
    if (sent !== toBase64(editor.bytes()))
      return say("The file changed meanwhile, so the fix was not applied", "warning");
    editor.set(fromBase64(file));
    if (unmended.length) say(`Not mended: ${unmended[0]}`, "warning");
    else say(edits ? `Made ${counted(edits, "edit")}` : "Nothing to change");
  }

  async function checkPage() {
    const [url, bot] = ["page-url", "page-bot"].map((id) => part(id, HTMLInputElement).value);
    fill(box("page"));
    const { target, totals } = await ask("page", { file: toBase64(editor.bytes()), url, bot });
    const warnings = target.messages.rows
      .filter(({ severity }) => severity === "warning")
      .map(({ message }) => message);
    fill(
      box("page"),
      target.pages.flatMap((page) => pageView(page, editor.goTo)),
      remarksView([...target.notices, ...warnings, totals]),
    );
  }

  const picker = part("picker", HTMLInputElement);
  picker.onchange = action(() => open(picker.files?.[0]).then(() => void (picker.value = "")));
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) =>
    event.dataTransfer?.files.length && action(() => open(event.dataTransfer?.files[0]))(event);
  editor.area.onpaste = (event) => {
    // Into an empty tester a paste is the file to start from; later it is an edit.
    if (!original && !editor.area.value)
      action(() => open(new File([event.clipboardData?.getData("text") ?? ""], "Pasted file")))(event);
  };
  document.onkeydown = (event) => {
    if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") action(async () => download())(event);
  };
  urls.oninput = schedule;
  box("open").onclick = () => picker.click();
  box("fetch").onsubmit = action(async () => load(await ask("fetch", { site: part("site", HTMLInputElement).value })));
  box("check-page").onsubmit = action(checkPage);
  box("fix").onclick = action(fix);
  box("copy").onclick = () => copy(editor.area.value, "the file");
  box("copy-policy").onclick = () => copy(policy, "these verdicts as entries for `robotgate.yml`");
  box("download").onclick = download;
  box("preset").append(...start.presets.map((value) => make("option", { value }, `Findings and ${value}`)));
  box("verdicts").append(verdicts.element);
  load(start.loaded ?? { name: "robots.txt", file: "", notices: [] });
}

runTester(/** @type {Start} */ (pageData()));
