// Keeps the worksheet builder's preview up to date, and whatever waits for a job.
// The pages also work without this.

const TYPING_PAUSE = 350;
const POLL_PAUSE = 1000;
const byId = (id) => document.getElementById(id);

async function fetchPage(url, options) {
  const response = await fetch(url, options);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function takeOver(page, id) {
  const [part, focused] = [byId(id), document.activeElement];
  const hadFocus = part.contains(focused);
  part.replaceChildren(...page.getElementById(id).childNodes);
  if (hadFocus) (byId(focused.id) ?? byId("add"))?.focus({ preventScroll: true });
}

function keepPreviewLive(form) {
  let queue = Promise.resolve();
  let typing, pressed;

  async function update(button, redrawsRows) {
    const body = new URLSearchParams(new FormData(form));
    if (button?.name) body.set(button.name, button.value);
    const rowsAsSent = rowValues();
    byId("preview").ariaBusy = "true";
    try {
      const page = await fetchPage(form.action, { method: "POST", body });
      if (!page.getElementById("preview")) throw new Error("The reply is not the builder.");
      takeOver(page, "preview");
      takeOver(page, "problem");
      // What was typed while the request was under way must not be overwritten.
      if (button?.name || (redrawsRows && rowValues() === rowsAsSent)) takeOver(page, "rows");
      else showErrors(page);
      byId("offline").hidden = true;
    } catch {
      byId("offline").hidden = false;
    }
    byId("preview").ariaBusy = null;
  }

  function rowValues() {
    return [...byId("rows").querySelectorAll("input, select")].map((each) => each.value).join();
  }

  function showErrors(page) {
    for (const field of form.querySelectorAll(".settings .field > [aria-describedby]")) {
      const twin = page.getElementById(field.id);
      if (!twin) continue;
      field.ariaInvalid = twin.ariaInvalid;
      if (twin.placeholder) field.placeholder = twin.placeholder;
      takeOver(page, `${field.id}-notes`);
    }
  }

  // One at a time, because each request builds on the tasks that the last one drew.
  function request(button, redrawsRows) {
    clearTimeout(typing);
    queue = queue.then(() => update(button, redrawsRows));
  }

  form.addEventListener("input", ({ target }) => {
    clearTimeout(typing);
    typing = setTimeout(request, TYPING_PAUSE, null, target.name.endsWith("-family"));
  });
  form.addEventListener("submit", (event) => {
    if (!event.submitter?.hasAttribute("data-live")) return;
    event.preventDefault();
    // A double click must not also remove the row that moves up into its place.
    if (event.submitter !== pressed || !byId("preview").ariaBusy) request(event.submitter, true);
    pressed = event.submitter;
  });
}

async function watchJobs() {
  let isPending = true;
  while (isPending) {
    await new Promise((done) => setTimeout(done, POLL_PAUSE));
    const page = await fetchPage(location.pathname).catch(() => null);
    // Replacing a link in mid-click would swallow the click.
    if (!page || byId("outcome").matches(":active")) continue;
    const outcome = page.getElementById("outcome");
    if (!outcome) return location.assign(location.pathname);
    isPending = "pending" in outcome.dataset;
    takeOver(page, "outcome");
    takeOver(page, "readiness");
  }
}

if (byId("preview")) keepPreviewLive(byId("builder"));
if (document.querySelector("#outcome[data-pending]")) watchJobs();
