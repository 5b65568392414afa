// Suggestions while typing, as an ARIA combobox, and "/" to reach the search box. Search works without either.

const PAUSE_MS = 80;

function suggestIn(form) {
  const input = form.elements.q;
  const list = Object.assign(document.createElement("ul"), { id: "suggestions", role: "listbox", ariaLabel: "Suggestions" });
  let typed = input.value;
  let chosen = -1;
  let timer, pending;

  function show(queries) {
    const option = (query, at) => Object.assign(document.createElement("li"), { id: `suggestion-${at}`, role: "option", textContent: query });
    list.replaceChildren(...queries.map(option));
    list.hidden = !queries.length;
    input.ariaExpanded = String(!list.hidden);
    input.removeAttribute("aria-activedescendant");
    chosen = -1;
  }

  function cancel() {
    clearTimeout(timer);
    pending?.abort();
  }

  function close() {
    cancel();
    show([]);
  }

  async function ask() {
    pending = new AbortController();
    try {
      const response = await fetch(`${form.dataset.suggest}?${new URLSearchParams(new FormData(form))}`, { signal: pending.signal });
      show(response.ok ? await response.json() : []);
    } catch {
      // Overtaken by the next letter, or offline: the box still searches.
    }
  }

  // The typed text is one more stop in the round, at -1.
  function move(step) {
    const options = [...list.children];
    chosen = ((chosen + 1 + step + options.length + 1) % (options.length + 1)) - 1;
    options.forEach((option, at) => (option.ariaSelected = String(at === chosen)));
    input.value = options[chosen]?.textContent ?? typed;
    input.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  }

  form.append(list);
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list" }).setAttribute("aria-controls", list.id);
  show([]);
  input.addEventListener("input", () => {
    cancel();
    typed = input.value;
    if (typed.trim()) timer = setTimeout(ask, PAUSE_MS);
    else close();
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (list.hidden || event.isComposing || !(step || event.key === "Escape")) return;
    event.preventDefault();
    if (step) move(step);
    else close();
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // or the blur would close it before the click
  list.addEventListener("click", (event) => {
    if (event.target === list) return;
    input.value = event.target.textContent;
    form.requestSubmit();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, select")) return;
    event.preventDefault();
    input.focus();
    input.select();
  });
}

document.querySelectorAll("form[data-suggest]").forEach(suggestIn);
