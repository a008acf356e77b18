// What every screen needs: forms that show an error in place, the question before a change, and things that refresh.
const byId = (id) => document.getElementById(id);
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

class Refusal extends Error {
  constructor(status, cause) {
    super(cause);
    this.status = status;
  }
}

async function request(url, options = {}) {
  const headers = { "X-XSRFToken": currentToken(), ...options.headers };
  let response;
  try {
    response = await fetch(url, { ...options, headers, redirect: "manual" });
  } catch {
    throw new Refusal(0, "The server cannot be reached.");
  }
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  if (reply?.error) throw new Refusal(response.status, reply.error);
  if (response.status < 500) throw new Refusal(0, "You are no longer logged in. Log in again in another tab.");
  throw new Refusal(response.status, "The server has a fault; its log says more.");
}

// A new login in another tab brings a new token. Of several cookies, the one for the longest path comes first.
function currentToken() {
  return document.cookie.match(/(?:^|; )_xsrf=([^;]+)/)?.[1] ?? document.body.dataset.xsrf;
}

function note(tone, [first, ...rest]) {
  const box = Object.assign(document.createElement("div"), { className: `note ${tone}`, textContent: first });
  if (rest.length) {
    const list = box.appendChild(Object.assign(document.createElement("ul"), { tabIndex: 0 }));
    list.append(...rest.map((line) => Object.assign(document.createElement("li"), { textContent: line })));
  }
  return box;
}

function agreed(html) {
  const dialog = byId("ask");
  dialog.innerHTML = html;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

async function submit(form, button) {
  const body = new FormData(form, button);
  const send = () => request(form.getAttribute("action"), { method: "POST", body });
  let reply = await send();
  while (reply.ask) {
    if (!(await agreed(reply.ask))) return;
    body.set("consent", reply.consent);
    reply = await send();
  }
  sessionStorage.setItem("desk-reply", JSON.stringify(reply));
  if (reply.go) location.assign(reply.go);
  else location.reload();
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.querySelector("[role=alert]")?.remove();
  form.ariaBusy = "true";
  try {
    await submit(form, event.submitter);
  } catch (error) {
    form.append(Object.assign(note("bad", [error.message]), { role: "alert" }));
    form.lastChild.scrollIntoView({ block: "nearest" });
  }
  form.ariaBusy = "false";
});

// Only the rows that were touched are saved.
document.addEventListener("input", (event) => {
  event.target.closest("[data-row]")?.querySelector("[name=edited]").removeAttribute("disabled");
});

document.addEventListener("click", (event) => {
  if (event.target.matches("[data-print]")) print();
});

function showLastReply() {
  const reply = JSON.parse(sessionStorage.getItem("desk-reply") ?? "{}");
  sessionStorage.removeItem("desk-reply");
  if (reply.notice?.length) {
    history.scrollRestoration = "manual";
    byId("notice").append(note("good", reply.notice));
  }
  if (reply.download) Object.assign(document.createElement("a"), { href: reply.download, download: "" }).click();
}

async function followJob(panel) {
  for (;;) {
    await pause(500);
    const job = await request(panel.dataset.job).catch((error) => ({ running: true, error }));
    if (!job.running) return location.reload();
    panel.querySelector("output").textContent = job.error?.message ?? (job.total ? `${job.done} of ${job.total}` : "");
    if (job.total) Object.assign(panel.querySelector("progress"), { max: job.total, value: job.done });
  }
}

async function keepLive(region) {
  const url = new URL(region.dataset.live, location);
  url.searchParams.set("version", region.dataset.version);
  for (;;) {
    await pause(3000);
    if (document.hidden) continue;
    const news = await request(url).catch((error) => ({ error }));
    byId("liveness").textContent = news.error ? `Not live. ${news.error.message}` : "Live";
    byId("liveness").className = `pill ${news.error ? "bad" : "good"}`;
    if (!news.html) continue;
    url.searchParams.set("version", news.version);
    replaceKeepingFocus(region, news.html);
  }
}

function replaceKeepingFocus(region, html) {
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  const unfolded = [...region.querySelectorAll("details[open]")].map((details) => details.id);
  region.innerHTML = html;
  for (const id of unfolded) byId(id)?.setAttribute("open", "");
  const twin = [...region.querySelectorAll("a, [tabindex]")].find((each) => each.href === focused?.href);
  if (focused) twin?.focus({ preventScroll: true });
}

showLastReply();
document.querySelectorAll("[data-job]").forEach(followJob);
document.querySelectorAll("[data-live]").forEach(keepLive);
