// Every table: it fits the screen and the paper. A long one also gets search, sort and filters.

const UNSPACED = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}]";
const PLAIN_LETTERS = { "’": "'", "‘": "'", "ʼ": "'", "`": "'", ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss", ς: "σ" };

// Case, accents, the kind of apostrophe and the two widths of Japanese letters make no difference.
function plain(text) {
  const bare = text.replaceAll("´", "'").normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "");
  return bare.replace(/[^ -_a-~]/g, (letter) => PLAIN_LETTERS[letter] ?? letter);
}

// A term matches at the start of a word, or anywhere in a script that has no spaces.
function patternFor(term) {
  const start = new RegExp(`^${UNSPACED}`, "u").test(term) ? "" : `(?<!(?!${UNSPACED})[\\p{L}\\p{N}])`;
  return new RegExp(start + term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "gu");
}

function highlight(cell, patterns) {
  for (const mark of cell.querySelectorAll("mark")) mark.replaceWith(...mark.childNodes);
  cell.normalize();
  const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (patterns.length && walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    const letters = [...node.data];
    const folded = letters.map(plain);
    const origin = folded.flatMap((part, place) => Array(part.length).fill(place));
    const matches = patterns.flatMap((pattern) => [...folded.join("").matchAll(pattern)]);
    const lit = new Set(matches.flatMap(({ 0: text, index }) => origin.slice(index, index + text.length)));
    const runs = [];
    letters.forEach((letter, place) => {
      if (runs.at(-1)?.lit !== lit.has(place)) runs.push({ lit: lit.has(place), text: "" });
      runs.at(-1).text += letter;
    });
    if (lit.size) node.replaceWith(...runs.map(({ lit, text }) => (lit ? element("mark", {}, text) : text)));
  }
}

// A table that is too wide scrolls under its names and its header. On a phone and on paper, where
// that would hide columns, each row becomes a block of labelled cells.
function fit(card) {
  const scroller = card.querySelector(".scrolls");
  const { tHead, tBodies } = scroller.firstElementChild;
  card.classList.remove("stacked", "wide");
  const overflows = scroller.firstElementChild.offsetWidth > scroller.clientWidth + 1;
  const stacks = overflows && (printing() || scroller.clientWidth < 560);
  if (overflows) card.classList.add(stacks ? "stacked" : "wide");
  if (overflows && !stacks) scroller.tabIndex = 0;
  else scroller.removeAttribute("tabindex");
  if (!stacks) return;
  const names = [...tHead.rows[0].cells].map((cell) => cell.querySelector("bdi").textContent);
  for (const row of tBodies[0].rows) names.forEach((name, place) => (row.cells[place].dataset.name = name));
}

// Only the rows on show are in the document. A widget may bring columns of its own.
function longTable(card) {
  const [head, body, more, status] = ["thead tr", "tbody", ".more button", "[role=status]"].map((part) => card.querySelector(part));
  const search = card.querySelector("[type=search]");
  const filters = [...card.querySelectorAll("select[data-filter]")];
  const rows = [...body.rows].map((tr, index) => {
    const cells = [...tr.cells];
    const texts = cells.filter((cell) => !cell.matches(".right"));
    return { tr, index, cells, texts, words: plain(texts.map((cell) => cell.textContent).join(" ")) };
  });
  const first = rows.length > 60 ? 30 : rows.length;
  const alphabet = new Intl.Collator(undefined, { numeric: true });
  const state = { columns: [], sorted: null, ascending: true, limit: first, fill: (row) => row.tr };

  // Rows without a figure come last in either direction.
  const compare = (one, other) => {
    const [a, b] = [one, other].map(state.sorted.value);
    if (a === null || b === null) return (a === null) - (b === null);
    const difference = typeof a === "string" ? alphabet.compare(a, b) : a - b;
    return state.ascending ? difference : -difference;
  };

  const show = (limit = state.limit) => {
    state.limit = limit;
    const query = search.value.trim();
    const patterns = plain(query).split(/\s+/).filter(Boolean).map(patternFor);
    const active = filters.filter((filter) => filter.value);
    const passes = ({ tr, words }) =>
      active.every(({ name, value }) => tr.dataset[name] === value) && patterns.every((pattern) => words.search(pattern) >= 0);
    const matching = rows.filter(passes);
    if (state.sorted) matching.sort(compare);
    const shown = printing() ? matching : matching.slice(0, limit);
    for (const row of shown) for (const cell of row.texts) highlight(cell, patterns);
    body.replaceChildren(...shown.map(state.fill));
    state.columns.forEach((column, place) => {
      head.cells[place].ariaSort = column === state.sorted ? (state.ascending ? "ascending" : "descending") : null;
    });
    const terms = [...(query ? [query] : []), ...active.map((filter) => filter.selectedOptions[0].text)];
    const which = terms.length ? ` that match ${terms.map((term) => `“${term}”`).join(" and ")}, of ${number(rows.length)} in all` : "";
    status.textContent = `Showing ${number(shown.length)} of ${number(matching.length)}${which}`;
    more.hidden = shown.length === matching.length;
    fit(card);
  };

  const heading = (column) => {
    const onclick = () => {
      state.ascending = column === state.sorted ? !state.ascending : !column.descending;
      state.sorted = column;
      show(first);
    };
    const button = element("button", { type: "button", onclick }, element("bdi", {}, column.name));
    const parts = [button, ...(column.about ? [element("small", {}, column.about)] : [])];
    return element("th", { scope: "col", className: column.className ?? "" }, ...(column.name ? parts : button.childNodes));
  };

  const setColumns = (columns, fill = state.fill) => {
    Object.assign(state, { columns, fill, sorted: columns.includes(state.sorted) ? state.sorted : null });
    head.replaceChildren(...columns.map(heading));
    show();
  };

  for (const control of [search, ...filters]) control.addEventListener("input", () => show(first));
  more.addEventListener("click", () => show(3 * state.limit));
  whenPrintingChanges(() => show());
  body.classList.remove("unpaged");
  return { rows, setColumns };
}

for (const card of document.querySelectorAll(".table")) {
  if (card.matches(".long:not([id])")) {
    const columns = [...card.querySelectorAll("thead th")].map(({ textContent: name, className }, place) => {
      const isFigure = className === "right";
      const figure = ({ cells }) => (cells[place].dataset.order ? Number(cells[place].dataset.order) : null);
      const text = ({ cells }) => cells[place].textContent || null;
      return { name, className, value: isFigure ? figure : text, descending: isFigure && place > 0 };
    });
    longTable(card).setColumns(columns);
  }
  let width = 0;
  const refit = ([{ contentRect }]) => width !== (width = contentRect.width) && requestAnimationFrame(() => fit(card));
  new ResizeObserver(refit).observe(card);
  whenPrintingChanges(() => fit(card));
  fit(card);
}
