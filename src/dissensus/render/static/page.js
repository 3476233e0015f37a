// What every widget's script may use. Users' text only ever enters the page as a text node.

function widgetData(name) {
  return JSON.parse(document.getElementById(`${name}-data`).textContent);
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  for (const child of children) made.append(child);
  return made;
}

function number(value) {
  return value.toLocaleString("en", { maximumFractionDigits: 6 });
}

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  for (const details of folded) details.open = true;
  const refold = () => folded.forEach((details) => (details.open = false));
  addEventListener("afterprint", refold, { once: true });
});
