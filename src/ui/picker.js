// Picks the tester's crawlers: by category, by search, or as a token of one's own.

const MOST_SUGGESTIONS = 8;

/**
 * @param {Start} start
 * @param {() => void} onChange
 * @param {(text: string, what: string) => void} copy
 */
function crawlerPicker(start, onChange, copy) {
  const [search, category] = [part("search", HTMLInputElement), part("category", HTMLSelectElement)];
  const [chips, suggestions] = [part("chips", HTMLUListElement), part("suggestions", HTMLDivElement)];
  let tokens = start.bots;

  /** @param {string} token */
  function chip(token) {
    const line = `User-agent: ${token}`;
    const name = button("", () => copy(line, `“${line}”`), visible(token));
    const remove = button("", () => choose(tokens.filter((other) => other !== token)), "×");
    Object.assign(name, { title: `Copy “${line}”`, ariaLabel: `Copy ${line}` });
    remove.ariaLabel = `Remove ${token}`;
    return make("li", "chip", name, remove);
  }

  /** @param {string[]} chosen */
  function choose(chosen) {
    // The focused button is about to go.
    if ([chips, suggestions].some((list) => list.contains(document.activeElement))) search.focus();
    tokens = [...new Map(chosen.map((token) => [token.toLowerCase(), token])).values()];
    search.value = "";
    fill(suggestions);
    fill(chips, tokens.map(chip));
    onChange();
  }

  /** The catalogue's matches, then the typed token itself unless it is one of them. */
  function matches() {
    const typed = search.value.trim();
    const holds = (/** @type {string} */ text) => text.toLowerCase().includes(typed.toLowerCase());
    const found = start.catalogue.filter(({ token, operator, tags }) => [token, operator, ...tags].some(holds));
    const exact = found.find(({ token }) => token.length === typed.length && holds(token));
    const others = found.filter((entry) => entry !== exact).slice(0, MOST_SUGGESTIONS);
    return typed ? [exact ?? [], others, exact ? [] : { token: typed, operator: "custom token" }].flat() : [];
  }

  search.oninput = () =>
    fill(
      suggestions,
      matches().map(({ token, operator }) =>
        button("", () => choose([...tokens, token]), token, " ", make("span", "muted", operator)),
      ),
    );
  search.onkeydown = ({ key }) => {
    if (key === "Enter")
      choose([
        ...tokens,
        ...matches()
          .slice(0, 1)
          .map(({ token }) => token),
      ]);
  };
  category.append(...start.categories.map(([name, members]) => make("option", {}, `${name} (${members.length})`)));
  part("add-category", HTMLButtonElement).onclick = () =>
    choose([...tokens, ...start.categories[category.selectedIndex][1]]);
  part("clear", HTMLButtonElement).onclick = () => choose([]);
  fill(chips, tokens.map(chip));
  return () => tokens;
}
