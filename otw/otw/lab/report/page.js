"use strict";

const byId = (id) => document.getElementById(id);

function setUpTheme() {
  const button = byId("theme");
  let dark = matchMedia("(prefers-color-scheme: dark)").matches;
  button.hidden = false;
  button.setAttribute("aria-pressed", dark);
  button.addEventListener("click", () => {
    dark = !dark;
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    button.setAttribute("aria-pressed", dark);
  });
}

function setUpSearch() {
  const fold = (text) => text.normalize("NFKC").toLowerCase();
  const search = byId("search");
  const choices = ["kind", "project", "host"].map(byId);
  const quotes = Array.from(byId("quotes").children, (element) => {
    const parts = Array.from(element.querySelectorAll("summary, dd"), (part) => part.textContent);
    return { element, text: fold(parts.join("\n")) };
  });
  let habit = "";

  function filter() {
    const words = fold(search.value).split(/\s+/);
    let shown = 0;
    for (const { element, text } of quotes) {
      const fits =
        words.every((word) => text.includes(word)) &&
        choices.every(({ id, value }) => !value || element.dataset[id] === value) &&
        (!habit || element.dataset.habit === habit);
      element.hidden = !fits;
      shown += fits;
    }
    const all = `${quotes.length} ${quotes.length === 1 ? "quote" : "quotes"}`;
    byId("shown").textContent = shown === quotes.length ? all : `${shown} of ${all}`;
    byId("clear").hidden = shown === quotes.length;
  }

  function showOnly(wanted) {
    search.value = "";
    for (const choice of choices) choice.value = wanted[choice.id] ?? "";
    habit = wanted.habit ?? "";
    filter();
  }

  byId("filters").hidden = false;
  byId("filters").addEventListener("input", () => {
    habit = "";
    filter();
  });
  byId("clear").addEventListener("click", () => {
    showOnly({});
    search.focus();
  });
  for (const link of document.querySelectorAll('a[href="#words"]')) {
    link.addEventListener("click", () => showOnly(link.dataset));
  }
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search && !(event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      search.focus();
    }
  });
}

setUpTheme();
if (byId("quotes")) setUpSearch();
