// Two items head to head. Explaining every pair at every step in advance would take megabytes,
// so the chain of `ranking/explain.py` is searched for here, and a test holds the two equal.
{
  const { names, places, alphabetical, wins, ties, total, unit, chosen, cuts, steps } = widgetData("pair");
  const card = document.getElementById("pair");
  const selects = [...card.querySelectorAll("select")];
  const slider = document.getElementById("dissent");
  const named = (item) => element("bdi", {}, names[item]);
  const voters = (units) => number(units * unit);

  const duel = (first, second) => {
    const counts = { first: wins[first][second], tied: ties?.[first][second] ?? 0 };
    counts.blank = total - counts.first - counts.tied - wins[second][first];
    counts.second = wins[second][first];
    const parts = Object.entries(counts).filter(([, count]) => count);
    const bar = parts.map(([className, count]) => element("i", { className, style: `flex:${count}` }));
    const neither = parts.filter(([kind]) => kind === "tied" || kind === "blank");
    const side = (item, count) => element("span", {}, element("b", {}, voters(count)), " for ", named(item));
    const words = [
      side(first, counts.first),
      element("span", { className: "neither" }, neither.map(([kind, count]) => `${voters(count)} ${kind}`).join(", ")),
      side(second, counts.second),
    ];
    return element("div", { className: "duel" }, element("div", { className: "bar" }, ...bar), element("p", {}, ...words));
  };

  // The shortest run of pairs whose first item cannot go above its second; the most contested wins.
  const chain = (start, goal, allowed) => {
    const blocked = (upper, lower) => wins[upper][lower] < total - allowed;
    const rings = [[start]];
    let unseen = alphabetical.filter((item) => item !== start);
    while (!rings.at(-1).includes(goal)) {
      const ring = unseen.filter((item) => rings.at(-1).some((inner) => blocked(inner, item)));
      if (!ring.length) return [];
      unseen = unseen.filter((item) => !ring.includes(item));
      rings.push(ring);
    }
    return rings.slice(0, -1).reduceRight((links, ring) => {
      const lower = links[0]?.[0] ?? goal;
      const upper = ring.reduce((best, item) => (wins[item][lower] < wins[best][lower] ? item : best));
      return [[upper, lower], ...links];
    }, []);
  };

  const obstacle = (upper, lower, allowed) => {
    const links = chain(upper, lower, allowed);
    const price = [
      " would split contested pairs that lie beyond this page.",
      ` would overrule ${voters(total - wins[upper][lower])} of ${voters(total)}.`,
    ][links.length] ?? " would split one of these contested pairs:";
    const words = element("p", {}, "Putting ", named(upper), " above ", named(lower), price);
    return element("div", { className: "chain" }, words, ...(links.length > 1 ? links : []).map((link) => duel(...link)));
  };

  const explanation = (first, second) => {
    const place = slider?.valueAsNumber ?? 0;
    const { allowed, limit } = steps[place];
    const [upper, lower] = [Math.min(first, second), Math.max(first, second)];
    const between = cuts.filter(({ after }) => places[upper] < after && after <= places[lower]);
    const parting = Math.min(...between.map(({ step }) => step));
    const verdict = (...words) => element("p", { className: "verdict" }, ...words);
    const parted = (verb) => [named(upper), ` ${verb} in a tier above `, named(lower), ` once ${steps[parting].price} may be overruled.`];
    if (parting <= place) return [verdict(...parted("is"))];
    const later = parting < Infinity ? parted("goes") : ["No split between them overrules fewer than half of the voters."];
    return [
      verdict(`They share a tier when at most ${limit} may be overruled. `, ...later),
      element("div", { className: "chains" }, obstacle(first, second, allowed), obstacle(second, first, allowed)),
    ];
  };

  const show = () => {
    const [first, second] = selects.map((select) => Number(select.value));
    const parts = first === second ? ["Choose two different items."] : [duel(first, second), ...explanation(first, second)];
    card.querySelector(".answer").replaceChildren(...parts);
  };

  const collator = new Intl.Collator(undefined, { numeric: true });
  const listed = alphabetical.toSorted((one, other) => collator.compare(names[one], names[other]));
  selects.forEach((select, side) => {
    select.append(...listed.map((item) => new Option(names[item], item)));
    select.value = chosen[side];
    select.addEventListener("change", show);
  });
  slider?.addEventListener("input", show);
  show();
}
