// The dissent slider. The library has said at which step each cut appears; this only applies them.
{
  const { order, cuts, steps } = widgetData("slider");
  const card = document.getElementById("slider");
  const input = card.querySelector("input");
  const list = card.querySelector(".tiers");
  const MOST_ANIMATED = 60;
  const chips = order.map(({ name }) => element("li", { dir: "auto" }, name));

  const tiersAt = (place) => {
    const made = cuts.filter((cut) => cut.step <= place);
    let start = 0;
    return [...made, { after: order.length }].map(({ after, words }) => {
      // Alphabetical, so that a tier does not betray the splits that have not been made.
      const members = Array.from({ length: after - start }, (_, offset) => start + offset);
      members.sort((one, other) => order[one].listed - order[other].listed);
      start = after;
      const names = element("ul", {}, ...members.map((member) => chips[member]));
      return element("li", {}, names, words ? element("p", {}, words) : "");
    });
  };

  const glide = (change) => {
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const moving = still ? [] : chips.slice(0, MOST_ANIMATED).filter((chip) => chip.isConnected);
    const before = moving.map((chip) => chip.getBoundingClientRect());
    change();
    moving.forEach((chip, index) => {
      const { x, y } = chip.getBoundingClientRect();
      const translate = [`${before[index].x - x}px ${before[index].y - y}px`, "0 0"];
      chip.animate({ translate }, { duration: 260, easing: "ease-out" });
    });
  };

  const show = () => {
    const place = input.valueAsNumber;
    const { words, effect, dissenters } = steps[place];
    card.querySelector("output").value = words;
    card.querySelector(".note").textContent = effect;
    input.setAttribute("aria-valuetext", `${words}. ${effect}`);
    card.querySelectorAll(".people i").forEach((person, index) => {
      person.classList.toggle("overruled", index < dissenters);
    });
    for (const block of document.querySelectorAll("[data-key^=step-]")) {
      block.classList.toggle("current", block.dataset.key === `step-${place}`);
    }
    glide(() => list.replaceChildren(...tiersAt(place)));
  };

  if (input) {
    input.addEventListener("input", show);
    show();
  }
}
