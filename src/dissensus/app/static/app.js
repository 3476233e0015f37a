// Takes files, and goes from screen to screen without losing the focus. The server draws them all.

const { root, mostFiles } = document.body.dataset;
const one = (selector) => document.querySelector(selector);
const GONE = "dissensus is no longer running. Start it again, and open the address that it prints.";
let visits = 0; // only the latest visit may change the screen
let visiting = Promise.resolve();
let pressing = Promise.resolve();
let showing = false; // a field that is removed while it has the focus reports a change

// Without `stop`, it is a message to dismiss. With it, it is work that can be cancelled.
function notify(text, stop) {
  const notice = one("#notice");
  const [words, bar, button] = notice.children;
  notice.hidden = !text;
  bar.hidden = !stop;
  words.textContent = text;
  button.textContent = stop ? "Cancel" : "Close";
  button.onclick = stop ?? (() => notify(""));
}

function complain(error) {
  notify(error.name === "AbortError" ? "" : error instanceof TypeError ? GONE : error.message);
}

async function ask(address, request) {
  const answer = await (await fetch(address, request)).json();
  if (answer.error) throw new Error(answer.error);
  return answer;
}

// Screens

function visit(address, request, remember = true) {
  const mine = ++visits;
  document.body.ariaBusy = true;
  visiting = fetch(address, request)
    .then(async (response) => {
      if (response.status === 403) throw new TypeError();
      if (response.status === 422) throw new Error((await response.json()).error);
      const next = new DOMParser().parseFromString(await response.text(), "text/html");
      await pressing;
      if (mine !== visits) return;
      if (remember && response.url !== location.href) history.pushState(null, "", response.url);
      show(next);
    })
    .catch(complain)
    .finally(() => mine === visits && (document.body.ariaBusy = null));
  return visiting;
}

// Between two reports, what is open, scrolled or half typed stays so.
function show(next) {
  const same = next.body.matches(".report") && document.body.matches(".report");
  const [focused, scrolled] = [document.activeElement, one(".panel")?.scrollTop];
  for (const { id } of same ? document.querySelectorAll("details[open][id]") : []) next.getElementById(id)?.setAttribute("open", "");
  document.title = next.title;
  const twin = same && focused.id && next.getElementById(focused.id);
  const typing = twin && focused.matches("input:not([type=checkbox])");
  if (typing && twin.value !== focused.value) {
    twin.value = focused.value;
    twin.onblur = () => showing || twin.form.requestSubmit(); // it reports no change that it did not see
  }
  showing = true;
  document.body.replaceWith(next.body);
  showing = false;
  if (same) one(".panel").scrollTop = scrolled;
  else scrollTo(0, 0);
  (twin || Object.assign(one("h1"), { tabIndex: -1 })).focus({ preventScroll: true });
  if (typing && twin.type === "text") twin.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  watch();
}

async function watch() {
  const table = one(".preview .scrolls");
  if (table) new ResizeObserver(() => table.isConnected && (one(".sideways").hidden = table.scrollWidth <= table.clientWidth)).observe(table);
  const working = one("[data-progress]");
  try {
    while (working?.isConnected) {
      const { working: still, label, share, seconds } = await ask(working.dataset.progress);
      if (!still) return await visiting.then(() => working.isConnected && visit(location.href));
      const [bar, status] = [working.querySelector("progress"), working.querySelector("[role=status]")];
      if (share === null) bar.removeAttribute("value");
      else bar.value = share;
      if (status.textContent !== label) status.textContent = label;
      working.querySelector("[data-seconds]").textContent = `${seconds} s`;
    }
  } catch (error) {
    complain(error);
  }
}

// A file is made when it is first asked for, from the settings as they are by then.
async function download(id) {
  await visiting;
  const link = document.getElementById(id);
  if (!link) return;
  const post = (action) => fetch(link.dataset.ready.replace("/progress?", `/${action}?`), { method: "POST", redirect: "manual" });
  let state;
  while ((state = await ask(link.dataset.ready)).working) notify(`Making the file: ${state.seconds} s`, () => post("cancel"));
  notify(state.trouble ?? "");
  if (state.trouble) await post("again");
  else Object.assign(document.createElement("a"), { href: link.href, download: "" }).click();
}

// To leave a field for a button changes the screen, which must wait or the click would be lost.
addEventListener("pointerdown", () => {
  pressing = new Promise((over) => {
    addEventListener("pointerup", () => setTimeout(over), { once: true });
    setTimeout(over, 600); // a menu keeps the end of its press to itself
  });
});

addEventListener("popstate", () => visit(location.href, {}, false));

addEventListener("click", (event) => {
  const target = event.target.closest("a, [data-go], [data-copy], [data-opens], [data-closes], #print");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (target.matches("[data-opens]")) {
    document.getElementById(target.dataset.opens).showModal();
  } else if (target.matches("[data-closes]")) {
    target.closest("dialog").close();
  } else if (target.matches("#print")) {
    one("iframe").contentWindow.print();
  } else if (target.matches("[data-copy]")) {
    navigator.clipboard.writeText(target.closest(".code").querySelector("code").textContent).then(() => (target.textContent = "Copied"));
  } else if (target.matches("[data-ready]")) {
    event.preventDefault();
    download(target.id).catch(complain);
  } else if (target.hash) {
    event.preventDefault();
    (one(target.hash) ?? one(`${target.hash}-1`))?.focus();
  } else if (!target.matches("[download]")) {
    event.preventDefault();
    visit(target.dataset.go ?? target.href);
  }
});

addEventListener("submit", (event) => {
  event.preventDefault();
  visit(event.target.action, { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
});

addEventListener("input", ({ target }) => {
  const other = target.form?.elements[target.dataset.insteadOf];
  if (other) other.value = "";
});

addEventListener("change", ({ target }) => {
  if (target.type === "file") {
    send([...target.files].map((file) => [file.webkitRelativePath || file.name, file]), target.dataset.role);
    target.value = "";
  } else if (!showing && target.form?.matches("[data-live]")) target.form.requestSubmit();
});

// Files

async function send(named, role) {
  const files = named.filter(([name]) => !/(^|\/)(\.|~\$)/.test(name)); // hidden, or Office's locks
  const stop = new AbortController();
  const slow = setTimeout(notify, 300, "Copying your files…", () => stop.abort());
  try {
    const sizes = JSON.stringify(files.map(([name, file]) => [name, file.size]));
    const { drop } = await ask(`${root}/drops`, { method: "POST", body: sizes });
    for (const [number, [name, body]] of files.entries()) {
      await ask(`${root}/drops/${drop}/${number}`, { method: "PUT", body, signal: stop.signal }).catch((error) => {
        throw error instanceof TypeError ? new Error(`${name} could not be copied. Close it in other programs, and drop it again.`) : error;
      });
    }
    const query = new URLSearchParams({ plan: document.body.dataset.plan, role: role ?? "" });
    await visit(`${root}/drops/${drop}?${query}`, { method: "POST" });
  } catch (error) {
    complain(error);
  } finally {
    clearTimeout(slow);
  }
}

// It stops just past the limit, which the server then names.
async function gather(entry, found) {
  if (found.length > mostFiles || entry.name.startsWith(".")) return;
  if (entry.isFile) return found.push([entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]);
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const each of batch) await gather(each, found);
  }
}

function takeDrops(view) {
  const dragging = (on) => document.body.classList.toggle("dragging", on);
  view.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    dragging(true);
  });
  view.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || dragging(false));
  view.addEventListener("drop", async (event) => {
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    if (!items.length) return;
    event.preventDefault();
    dragging(false);
    const found = [];
    try {
      for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
        if (entry?.isDirectory) await gather(entry, found);
        else found.push([file.name, file]);
      }
      await send(found);
    } catch (error) {
      complain(error);
    }
  });
}

takeDrops(window);
// A file that is dropped on the report must not open in its place.
document.addEventListener("load", ({ target }) => target.contentWindow && takeDrops(target.contentWindow), true);
watch();
