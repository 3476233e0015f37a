// Pointing at one item's marks fades those of the other items.
for (const figure of document.querySelectorAll("figure")) {
  const marks = figure.querySelectorAll("[data-key^=item-]");
  const single = (key) => marks.forEach((mark) => mark.classList.toggle("faded", !!key && mark.dataset.key !== key));
  figure.addEventListener("pointerover", ({ target }) => single(target.closest("[data-key^=item-]")?.dataset.key));
  figure.addEventListener("pointerleave", () => single());
}
