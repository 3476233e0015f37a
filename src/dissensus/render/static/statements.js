// The table of all statements. Only the rows on show are in the document.
{
  const { everyone, attributes } = widgetData("statements");
  const card = document.getElementById("statements");
  const [head, body, more] = ["thead tr", "tbody", ".more button"].map((part) => card.querySelector(part));
  const [search, finding, question, attribute] = card.querySelectorAll(".filters [name]");
  const FIRST_ROWS = 20;
  const NO_FIGURE = 255;

  // Case, accents, and the two widths of Japanese letters make no difference to a search.
  const plain = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  const rows = [...body.rows].map((tr, index) => {
    const [th, counts] = tr.cells;
    const text = th.firstChild.textContent;
    const words = plain(`${text} ${th.querySelector("bdi")?.textContent ?? ""}`);
    return { tr, th, index, text, words, votes: counts.textContent.split("/").map(Number) };
  });

  const shape = (tag, properties, ...children) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(properties)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };

  const estimated = ({ name, size, colour, figures }) => {
    const bytes = Uint8Array.from(atob(figures), (letter) => letter.charCodeAt(0));
    const value = ({ index }) => (bytes[3 * index] === NO_FIGURE ? null : bytes[3 * index]);
    const content = (row) => {
      if (value(row) === null) return [element("span", {}, "–")];
      const [estimate, low, high] = bytes.subarray(3 * row.index, 3 * row.index + 3);
      const line = (from, to, kind) => shape("line", { x1: `${from}%`, x2: `${to}%`, y1: 4, y2: 4, class: kind });
      const dot = shape("circle", { cx: `${estimate}%`, cy: 4, r: 3.5, class: "hollow" });
      const look = { style: `color:var(--${colour})`, "aria-hidden": true };
      const drawing = shape("svg", look, line(0, 100, "whole"), line(low, high, "band"), dot);
      return [`${estimate}% `, element("span", {}, `(${low}–${high})`), drawing];
    };
    return { name, about: `estimated for\n${size} people`, value, content };
  };

  const wording = { name: "Statement", value: (row) => row.text, ascending: true };
  const counted = {
    name: "Counted",
    about: "agree / disagree\n/ pass",
    value: ({ votes }) => votes[0] + votes[1] + votes[2],
    content: ({ votes }) => {
      const bar = votes.map((count) => element("i", { style: `flex:${count}` }));
      return [votes.map(number).join(" / "), element("span", { className: "votes" }, ...bar)];
    },
  };
  const overall = estimated(everyone);
  const state = { columns: [], sorted: overall, ascending: false, limit: FIRST_ROWS };
  const alphabet = new Intl.Collator(undefined, { numeric: true });

  // Rows without a figure come last in either direction.
  const compare = (one, other) => {
    const [first, second] = [one, other].map(state.sorted.value);
    if (first === null || second === null) return (first === null) - (second === null);
    const difference = typeof first === "string" ? alphabet.compare(first, second) : first - second;
    return state.ascending ? difference : -difference;
  };

  const filled = (row) => {
    const cells = state.columns.slice(1).map((column) => {
      const cell = element("td", {}, ...column.content(row));
      cell.dataset.name = column.name;
      return cell;
    });
    row.th.scope = "row";
    row.tr.replaceChildren(row.th, ...cells);
    return row.tr;
  };

  const show = (limit = FIRST_ROWS) => {
    const terms = plain(search.value).split(/\s+/);
    const passes = (row) =>
      [finding, question].every(({ name, value }) => !value || row.tr.dataset[name] === value) &&
      terms.every((term) => row.words.includes(term));
    const matching = rows.filter(passes).sort(compare);
    state.limit = Math.min(limit, matching.length);
    body.replaceChildren(...matching.slice(0, limit).map(filled));
    state.columns.forEach((column, place) => {
      const direction = state.ascending ? "ascending" : "descending";
      head.cells[place].ariaSort = column === state.sorted ? direction : null;
    });
    const status = `Showing ${number(state.limit)} of ${number(matching.length)}`;
    card.querySelector("[role=status]").textContent = matching.length ? status : "No statement matches.";
    more.hidden = state.limit === matching.length;
  };

  const heading = (column) => {
    const onclick = () => {
      state.ascending = column === state.sorted ? !state.ascending : Boolean(column.ascending);
      state.sorted = column;
      show();
    };
    const button = element("button", { type: "button", onclick }, element("bdi", {}, column.name));
    return element("th", { scope: "col" }, button, element("small", {}, column.about ?? ""));
  };

  const divide = () => {
    state.columns = [wording, counted, overall, ...(attributes[attribute.selectedIndex] ?? []).map(estimated)];
    if (!state.columns.includes(state.sorted)) Object.assign(state, { sorted: overall, ascending: false });
    head.replaceChildren(...state.columns.map(heading));
    show(Math.max(state.limit, FIRST_ROWS));
  };

  for (const filter of [search, finding, question]) filter.addEventListener("input", () => show());
  attribute.addEventListener("input", divide);
  more.addEventListener("click", () => show(3 * state.limit));
  divide();
  body.classList.remove("unpaged");
}
