// Comforts only: every page works without this file.
"use strict";

const RENEW_EVERY = 2000; // Milliseconds.

// Only what has changed is replaced, so the keyboard's place and anything typed are kept.
async function renew() {
  try {
    const reply = await fetch(location.href);
    if (reply.status < 500) {
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      for (const shown of document.querySelectorAll("[data-live]")) {
        const fresh = page.getElementById(shown.id);
        if (!fresh) return location.reload();
        if (fresh.innerHTML !== shown.innerHTML) shown.replaceChildren(...fresh.childNodes);
      }
      if (!("watching" in page.body.dataset)) return;
    }
  } catch {
    // The server may be restarting, and its audits go on when it has.
  }
  setTimeout(renew, RENEW_EVERY);
}
if ("watching" in document.body.dataset) setTimeout(renew, RENEW_EVERY);

// The server would refuse it only after a long upload.
document.addEventListener("change", ({ target }) => {
  if (!target.dataset.most) return;
  const tooLarge = target.files[0]?.size > Number(target.dataset.most);
  target.setCustomValidity(tooLarge ? "This file is over the size limit." : "");
  if (tooLarge) target.reportValidity();
});

// Reading a large export takes a while. Show that, and let a double click count once.
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  const now = Date.now();
  if (now - Number(event.target.dataset.sent ?? 0) < RENEW_EVERY) return event.preventDefault();
  event.target.dataset.sent = now;
  event.submitter?.setAttribute("aria-busy", "true");
});

// A browser cannot point at a wrong field that is folded away or belongs to another choice.
document.addEventListener("invalid", ({ target }) => {
  target.closest("details")?.setAttribute("open", "");
  if (!target.checkVisibility()) target.value = target.defaultValue;
}, true);
