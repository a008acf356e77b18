// The marking screen. Requests go one at a time and in order, and a save is repeated until the server has it.
const desk = byId("desk");
const seat = String(crypto.getRandomValues(new BigUint64Array(1))[0]);
const marks = {}; // by answer, as the server last told them
const undoSteps = [];
const visited = [];
let opened = {}; // the marks as they were when this answer was opened
let lead = "";
let names = false;
let chain = Promise.resolve();
let unfinished = 0;
let isSaving = false;
let typingTimer = null;

const post = (action, body, options) =>
  request(desk.dataset[action], {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json" },
    ...options,
  });
const boxes = (name) => [...desk.querySelectorAll(`input[name=${name}]`)];
const idsOf = (box) => box.value.split(" ");
const isMoving = () => desk.ariaBusy === "true";

function trouble(text) {
  Object.assign(byId("trouble"), { textContent: text, hidden: !text });
}

async function insist(action, body, failure, meanwhile = failure) {
  for (let failed = false; ; failed = true) {
    try {
      const reply = await post(action, body);
      if (failed) trouble("");
      return reply;
    } catch (error) {
      if (error.status >= 400 && error.status < 500) throw new Error(`${failure} ${error.message}`);
      trouble(`${meanwhile} ${error.message} Keep this tab open: it tries again by itself.`);
      await pause(1500);
    }
  }
}

// After a refusal, whatever was queued behind it is void: it builds on a mark that is not on record.
let refusals = 0;
function enqueue(step) {
  const refusalsBefore = refusals;
  unfinished += 1;
  chain = chain.then(async () => {
    try {
      if (refusals === refusalsBefore) await step();
    } catch (error) {
      await recover(error);
    }
    unfinished -= 1;
    if (!unfinished) desk.ariaBusy = "false";
    if (!unfinished && lead) byId("mark").inert = false;
  });
}

async function recover(error) {
  const typed = lead ? byId("comment").value.trim() : "";
  const lost = typed && typed !== marks[lead].comment ? `\nYour comment was: ${typed}` : "";
  clearTimeout(typingTimer);
  typingTimer = null;
  desk.ariaBusy = "true";
  const outcome = await show(lead, "stay").then(() => "You now see what is on record.", () => "Reload the page.");
  refusals += 1;
  trouble(`${error.message} ${outcome}${lost}`);
}

async function show(answer, move) {
  const reply = await insist("open", { seat, answer, move, names }, "The answer cannot be opened.");
  const wasCodeOpen = byId("code")?.open;
  desk.innerHTML = reply.html;
  Object.assign(marks, reply.marks);
  opened = reply.marks;
  lead = reply.lead;
  showCount(reply);
  const address = new URL(location);
  address.searchParams.delete("token");
  address.searchParams.set("question", desk.dataset.question);
  address.searchParams.set("answer", lead);
  history.replaceState(null, "", address);
  if (lead) fill(marks[lead]);
  if (wasCodeOpen && byId("code")) byId("code").open = true;
  desk.querySelector("[data-start]").focus({ preventScroll: true });
  desk.querySelector("[data-start]").scrollIntoView({ block: "nearest" });
}

function showCount({ open, total }) {
  Object.assign(byId("progress"), { max: total || 1, value: total - open });
  byId("count").textContent = `${total - open} of ${total} marked`;
  byId("left").textContent = open || "✓";
}

function fill(mark) {
  for (const box of boxes("tick")) box.checked = mark.ticks?.includes(box.value) ?? false;
  byId("nothing").checked = mark.ticks?.length === 0;
  byId("points").value = mark.points ?? "";
  byId("comment").value = mark.comment;
  showScores();
}

function showScores() {
  const text = (score, otherwise) => (score === null ? otherwise : String(Number(score.toFixed(2))));
  byId("score").textContent = text(marks[lead].score, "–");
  byId("saved").textContent = marks[lead].by ? `Saved, by ${marks[lead].by}` : "Not marked yet";
  for (const box of boxes("with")) {
    const { score, by } = marks[idsOf(box)[0]];
    box.parentNode.querySelector(".pill").textContent = score === null ? "unmarked" : `${text(score)}, by ${by}`;
  }
}

function entered() {
  const ticks = boxes("tick").filter((box) => box.checked).map((box) => box.value);
  const points = byId("points").value === "" ? null : Number(byId("points").value);
  return { points, ticks: ticks.length || byId("nothing").checked ? ticks : null, comment: byId("comment").value };
}

async function record(entries) {
  isSaving = true;
  const reply = await insist("save", entries, "Not saved.", "Not saved yet.").finally(() => (isSaving = false));
  Object.assign(marks, reply.marks);
  showCount(reply);
  return reply.undo;
}

function save(answers, markFor, isTyped = false) {
  byId("saved").textContent = "Saving…";
  const from = lead;
  enqueue(async () => {
    const part = desk.dataset.part;
    const undo = await record(answers.map((id) => ({ part, answer: id, seen: marks[id].version, mark: markFor(id) })));
    remember({ lead: from, undo, isTyped });
    if (!typingTimer && (unfinished === 1 || isMoving())) showScores();
  });
}

// Typing is saved as it goes, and undone as a whole.
function remember(step) {
  const last = undoSteps.at(-1);
  const continues = step.isTyped && last?.isTyped && last.lead === step.lead;
  if (continues && last.undo.length === step.undo.length) {
    last.undo.forEach((entry, position) => (entry.seen = step.undo[position].seen));
  } else if (step.undo.length) {
    undoSteps.push(step);
  }
}

function saveMark(isTyped = false) {
  clearTimeout(typingTimer);
  typingTimer = null;
  if (!byId("points").reportValidity()) {
    byId("saved").textContent = "Not saved";
    return;
  }
  const mark = entered();
  save([lead, ...boxes("with").filter((box) => box.checked).flatMap(idsOf)], () => mark, isTyped);
}

function saveTyped() {
  if (typingTimer) saveMark(true);
}

// An answer that joins gets the mark, and one that leaves gets its own back.
function join(changed) {
  saveTyped();
  if (!byId("points").reportValidity()) return;
  const mark = entered();
  const own = opened;
  const joining = changed[0].checked;
  const isEmpty = mark.points === null && mark.ticks === null && !mark.comment.trim();
  if (!(joining && isEmpty)) save(changed.flatMap(idsOf), (id) => (joining ? mark : own[id].version));
}

function travel(step) {
  if (lead) {
    if (!byId("points").reportValidity()) return;
    saveTyped();
    byId("mark").inert = true;
  }
  desk.ariaBusy = "true";
  enqueue(step);
}

function go(move) {
  travel(async () => {
    const from = lead;
    await show(lead, move);
    if (from && from !== lead) visited.push(from);
  });
}

const actions = {
  next: () => go("open"),
  forward: () => go("forward"),
  back: () => travel(() => (visited.length ? show(visited.pop(), "stay") : show(lead, "back"))),
  undo: () =>
    travel(async () => {
      const step = undoSteps.pop();
      if (!step) return trouble("There is nothing to undo in this tab.");
      await record(step.undo);
      await show(step.lead, "stay");
    }),
  names() {
    names = !names;
    byId("names").ariaPressed = String(names);
    travel(() => show(lead, "stay"));
  },
  full() {
    for (const box of [...boxes("tick"), byId("nothing")]) box.checked = false;
    byId("points").value = byId("points").max;
    saveMark();
  },
  all() {
    const apart = boxes("with").filter((box) => !box.checked);
    for (const box of apart) box.checked = true;
    if (apart.length) join(apart);
  },
};

desk.addEventListener("change", ({ target }) => {
  if (target.name === "with") return join([target]);
  if (target.type !== "checkbox") return saveTyped();
  byId("points").value = "";
  if (target.id === "nothing") for (const box of boxes("tick")) box.checked = false;
  else byId("nothing").checked = false;
  saveMark();
});

desk.addEventListener("input", ({ target }) => {
  if (target.type === "checkbox") return;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(saveTyped, 400);
  byId("saved").textContent = "Saving…";
});

document.addEventListener("click", ({ target }) => {
  const action = target.closest("[data-action]")?.dataset.action;
  if (!action || isMoving()) return;
  if (!unfinished) trouble("");
  actions[action]();
});

// A key that comes while the next answer is on its way is dropped: nobody marks what she has not seen.
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const isTyping = target.matches("textarea, input:not([type=checkbox])");
  const withControl = event.ctrlKey || event.metaKey;
  if (isTyping && key === "Escape") return desk.querySelector("[data-start]").focus();
  if (key === "Enter" && (target.matches("a, button, summary") || (target.matches("textarea") && !withControl))) return;
  if (key !== "Enter" && (isTyping || withControl || event.altKey)) return;
  const control = document.querySelector(`[aria-keyshortcuts="${CSS.escape(key.length > 1 ? key : key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  if (isMoving() || (event.repeat && !key.startsWith("Arrow"))) return;
  if (control.matches("textarea, [type=number]")) control.focus();
  else control.click();
  if (control.matches("[type=number]")) control.select();
});

addEventListener("beforeunload", (event) => {
  if (isSaving || typingTimer) event.preventDefault();
});

// The tab's next page gives the seat up again, in case this request comes too late for it.
const leave = (given, options) => post("hold", { seat: given, leaving: true }, options).catch(() => {});
addEventListener("pagehide", () => {
  sessionStorage.setItem("seatLeft", seat);
  leave(seat, { keepalive: true });
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
setInterval(() => post("hold", { seat, answers: Object.keys(opened) }).catch(() => {}), 30_000);

travel(async () => {
  const seatLeft = sessionStorage.getItem("seatLeft");
  if (seatLeft) await leave(seatLeft);
  await show(new URL(location).searchParams.get("answer") ?? "", "stay");
});
