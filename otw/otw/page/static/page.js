// The server makes all markup. This fetches it, and turns keys into clicks.

const TYPING_PAUSE_MS = 150;
const FOLLOW_MS = 1500;
const SAMPLES = {
  command: "Try it on a command",
  file: "Try it on a path, then a space and what is added",
  finish: "Try it on a changed file",
  tool: "Try it on a tool’s name",
  answer: "Try it on an answer",
};

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const isShown = (element) => element.getClientRects().length > 0;

// Fetching

const pending = new Map();

/** The document at `url`, or nothing if there is no news or a later request took `slot`. */
async function load(slot, url, body) {
  pending.get(slot)?.abort();
  pending.set(slot, new AbortController());
  const { signal } = pending.get(slot);
  try {
    const response = await fetch(url, { method: body ? "POST" : "GET", body, signal });
    const text = await response.text();
    one("#offline").hidden = response.status !== 403;
    return text && response.status !== 403 ? new DOMParser().parseFromString(text, "text/html") : null;
  } catch {
    if (!signal.aborted) one("#offline").hidden = false;
    return null;
  }
}

async function fill(target, url, body) {
  const answer = await load(target, url, body);
  if (!answer) return;
  const open = all("details[id][open]", target).map((each) => each.id);
  const failure = one("main .problem", answer);
  target.replaceChildren(...(failure ? [failure] : answer.body.childNodes));
  for (const each of all("details[id]", target)) each.open = open.includes(each.id);
}

const fieldsOf = (form, submitter) => new URLSearchParams(new FormData(form, submitter));

function afterTyping(form, act) {
  let timer;
  form.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(act, TYPING_PAUSE_MS);
  });
  form.addEventListener("submit", () => clearTimeout(timer));
}

for (const target of all("[data-from]")) {
  fill(target, target.dataset.from, "posts" in target.dataset ? new URLSearchParams() : undefined).then(() => {
    if (document.activeElement === document.body) one("[data-item]", target)?.focus();
  });
}

for (const form of all("form[data-into]")) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const target = document.getElementById(form.dataset.into);
    target.ariaBusy = "true";
    await fill(target, form.action, fieldsOf(form, event.submitter));
    target.ariaBusy = null;
  });
}

for (const form of all("form[data-submits]")) form.addEventListener("change", () => form.submit());

for (const feed of all("[data-follows]")) {
  const follow = async () => {
    const reading = feed.contains(document.activeElement) && one(":focus-visible", feed);
    const since = one("[data-since]", feed)?.dataset.since;
    if (!document.hidden && !reading) await fill(feed, `${feed.dataset.follows}?since=${since}`);
    setTimeout(follow, FOLLOW_MS);
  };
  setTimeout(follow, FOLLOW_MS);
}

// The list of habits

for (const form of all("form[data-filters]")) {
  const search = async () => {
    const url = `?${new URLSearchParams([...fieldsOf(form)].filter(([, value]) => value))}`;
    const answer = await load(form, url);
    if (!answer) return;
    history.replaceState(null, "", url);
    for (const part of all("[data-live]")) {
      // The `id` of a form is its field of that name.
      const fresh = answer.getElementById(part.getAttribute("id"));
      if (!fresh) return location.reload();
      part.replaceWith(fresh);
    }
  };
  afterTyping(form, search);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    search().then(() => one("[data-item]")?.focus());
  });
}

document.addEventListener("change", ({ target }) => {
  const list = target.closest("#list");
  if (!list) return;
  const boxes = all("[name=id]", list);
  const every = one("[name=every]", list);
  if (target === every || "all" in target.dataset) {
    for (const box of boxes) box.checked = target.checked || target === every;
  }
  const chosen = boxes.filter((box) => box.checked).length;
  if (every && chosen < boxes.length) every.checked = false;
  one("[data-all]", list).checked = chosen === boxes.length;
  one("[data-all]", list).indeterminate = chosen > 0 && chosen < boxes.length;
  const count = one("[data-count]", list);
  const selected = every?.checked ? count.dataset.count : chosen;
  count.textContent = chosen ? `${selected} selected` : count.dataset.count;
});

// A habit's form

for (const form of all("form[data-preview]")) {
  const showKind = () => {
    const kind = form.elements.on.value;
    for (const part of all("[data-on]", form)) part.hidden = part.dataset.on !== kind;
    for (const part of all("[data-checked]", form)) part.hidden = !kind;
    one("[data-sample]", form).textContent = SAMPLES[kind] ?? "";
  };
  const preview = () => fill(one("#preview"), form.dataset.preview, fieldsOf(form));
  form.elements.on.addEventListener("change", showKind);
  form.elements.sample.addEventListener("keydown", (event) => {
    if (event.key === "Enter") event.preventDefault();
  });
  afterTyping(form, preview);
  showKind();
  preview();
}

// Keys

function step(by) {
  const items = all("[data-item]");
  const at = items.indexOf(document.activeElement.closest("[data-item]"));
  const next = at < 0 ? (by > 0 && items[0]) : items[at + by];
  if (next) next.focus();
  return next;
}

/** A key of an item acts on the one that has the focus, and on no other. */
function controlFor(key) {
  const item = document.activeElement.closest("[data-item]");
  return all("[data-key]").find(
    (each) => each.dataset.key === key && isShown(each) && [null, item].includes(each.closest("[data-item]")),
  );
}

function close(opened) {
  opened.open = false;
  opened.closest("[data-item]").focus();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing) return;
  if (key === "Escape" && target.closest(".opens")) {
    close(target.closest(".opens"));
  } else if (target.matches("textarea, select, input:not([type=checkbox])")) {
    const saves = event.ctrlKey || event.metaKey || ("enterSaves" in target.dataset && !event.shiftKey);
    if (key === "Enter" && saves) {
      event.preventDefault();
      target.form.requestSubmit();
    } else if (key === "Escape") {
      one("#main").focus({ preventScroll: true });
    }
  } else if (event.ctrlKey || event.metaKey || event.altKey) {
    return;
  } else if (key === "ArrowDown" || key === "ArrowUp") {
    if (step(key === "ArrowDown" ? 1 : -1)) event.preventDefault();
  } else if (key === "Enter" && target.matches("li[data-item]")) {
    one("a", target).click();
  } else if (!event.repeat) {
    const control = controlFor(key.toLowerCase());
    if (!control) return;
    event.preventDefault();
    if (control.matches("textarea, [type=search], input:not([type])")) control.focus();
    else control.click();
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-dismiss]")) target.closest(".toast").remove();
  if (target.closest("[data-closes]")) close(target.closest(".opens"));
});

document.addEventListener(
  "toggle",
  ({ target }) => {
    if (target.matches(".opens[open]")) one("textarea, button", target).focus();
  },
  { capture: true },
);

// A second press must not send a form again while the first is on its way.
const main = one("#main");
document.addEventListener("submit", (event) => {
  if (main.ariaBusy) event.preventDefault();
  else if (!event.defaultPrevented) main.ariaBusy = "true";
});
addEventListener("pageshow", () => (main.ariaBusy = null));

// The frame

const root = document.documentElement;
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (root.dataset.theme ?? (prefersDark.matches && "dark")) === "dark";
const nameShade = () => (one("#shade").textContent = isDark() ? "Light" : "Dark");
one("#shade").addEventListener("click", () => {
  localStorage.theme = root.dataset.theme = isDark() ? "light" : "dark";
  nameShade();
});
prefersDark.addEventListener("change", nameShade);
nameShade();

const address = new URL(location);
if (address.searchParams.has("done")) {
  address.searchParams.delete("done");
  history.replaceState(null, "", address);
}
