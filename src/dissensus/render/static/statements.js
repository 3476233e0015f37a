// The table of all statements: a long table whose columns of estimates the reader chooses.
{
  const { everyone, attributes } = widgetData("statements");
  const card = document.getElementById("statements");
  const attribute = card.querySelector("[name=attribute]");
  const NO_FIGURE = 255;
  const { rows, setColumns } = longTable(card);
  for (const row of rows) row.votes = row.cells[1].textContent.split("/").map(Number);

  const shape = (tag, properties, ...children) => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(properties)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };

  const approval = ({ name, about, colour, figures }) => {
    const bytes = Uint8Array.from(atob(figures), (letter) => letter.charCodeAt(0));
    const value = ({ index }) => (bytes[3 * index] === NO_FIGURE ? null : bytes[3 * index]);
    const content = (row) => {
      if (value(row) === null) return [element("span", {}, "–")];
      const [estimate, low, high] = bytes.subarray(3 * row.index, 3 * row.index + 3);
      const line = (from, to, kind) => shape("line", { x1: `${from}%`, x2: `${to}%`, y1: 4, y2: 4, class: kind });
      const dot = shape("circle", { cx: `${estimate}%`, cy: 4, r: 3.5, class: "hollow" });
      const look = { style: `color:var(--${colour})`, "aria-hidden": true };
      const drawing = shape("svg", look, line(0, 100, "whole"), line(low, high, "band"), dot);
      return [`${estimate}% `, element("span", {}, low < high ? `(${low}–${high})` : ""), drawing];
    };
    return { name, about, value, content, descending: true };
  };

  const wording = { name: "Statement", className: "name", value: ({ cells }) => cells[0].firstChild.textContent };
  const counted = {
    name: "Counted",
    about: "agree / disagree\n/ pass",
    descending: true,
    value: ({ votes }) => votes[0] + votes[1] + votes[2],
    content: ({ votes }) => {
      const bar = votes.map((count) => element("i", { style: `flex:${count}` }));
      return [votes.map(number).join(" / "), element("span", { className: "votes" }, ...bar)];
    },
  };
  const overall = approval(everyone);

  const divide = () => {
    const { groups = [], note = "" } = attributes[attribute.selectedIndex] ?? {};
    const columns = [counted, overall, ...groups.map(approval)];
    card.querySelector(".withheld").textContent = note;
    setColumns([wording, ...columns], (row) => {
      row.tr.replaceChildren(row.cells[0], ...columns.map((column) => element("td", {}, ...column.content(row))));
      return row.tr;
    });
  };

  attribute.addEventListener("input", divide);
  divide();
}
