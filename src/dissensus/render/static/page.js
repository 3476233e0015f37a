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

function printing() {
  return document.documentElement.classList.contains("printing");
}

function whenPrintingChanges(react) {
  document.addEventListener("printing", react);
}

// On paper, everything that is folded opens.
{
  let folded = [];
  const setPrinting = (on) => {
    if (on === printing()) return;
    if (on) folded = document.querySelectorAll("details:not([open])");
    for (const details of folded) details.open = on;
    document.documentElement.classList.toggle("printing", on);
    document.dispatchEvent(new Event("printing"));
  };
  addEventListener("beforeprint", () => setPrinting(true));
  addEventListener("afterprint", () => setPrinting(false));
  matchMedia("print").addEventListener("change", ({ matches }) => setPrinting(matches));
}
