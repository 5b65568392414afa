// Keeps the parts marked `data-live` current, and presses the control that names a key in `aria-keyshortcuts`.

const REFRESH_MS = 1500;
const FOCUSABLE = "a, button";

function replace(part, fresh) {
  if (!fresh || fresh.innerHTML === part.innerHTML) return;
  const focused = [...part.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  part.replaceChildren(...fresh.childNodes);
  part.querySelectorAll(FOCUSABLE)[focused]?.focus({ preventScroll: true });
}

async function refresh(parts) {
  try {
    if (document.hidden) return;
    const response = await fetch(location.href);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // Not under a pressed mouse button, or the click would be lost.
    parts.filter((part) => !part.matches(":active")).forEach((part) => replace(part, page.getElementById(part.id)));
  } catch {
    // The server is restarting: the next round catches up.
  } finally {
    setTimeout(refresh, REFRESH_MS, parts);
  }
}

const live = [...document.querySelectorAll("[data-live]")];
if (live.length) setTimeout(refresh, REFRESH_MS, live);

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select")) return;
  document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toLowerCase())}"]`)?.click();
});
