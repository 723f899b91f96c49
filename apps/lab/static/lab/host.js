// The host's page: progress, who is holding up a round, and the controls.

import { byId, count, duration, fill, h, number, pageData, setText } from "./dom.js";
import { controls, fillLinks, roundsInPlay, showProgress } from "./host/controls.js";
import { liveTable } from "./host/table.js";

// Everyone takes a moment to think. After this long, the others are waiting.
const SLOW_SECONDS = 10;
const MOST_NAMES = 6;
const STATES = {
  consent: "Reading the consent form",
  instructions: "Reading the instructions",
  lobby: "Waiting to start",
  starting: "Ready",
  play: "Has chosen",
  sitting_out: "Sitting this round out",
  covered: "Away",
  completed: "Finished",
  partner_left: "Finished: a partner left",
  dropped_out: "Dropped out",
  removed: "Removed",
  unmatched: "Not matched",
  left_lobby: "Left while waiting",
  late: "Came too late",
  after_close: "Came after closing",
  no_consent: "Didn't consent",
  failed_quiz: "Failed the quiz",
};

const data = pageData();
let latest = null;
let heardAt = 0;
let players = new Map();
let cohorts = new Map();

const { command, update: updateControls } = controls(data, (view) => {
  [latest, heardAt] = [view, performance.now()];
  players = new Map(view.players.map((row) => [row.player, row]));
  cohorts = new Map(view.cohorts.map((row) => [row.cohort, row]));
  draw();
});

function confirmThen(question, consequence, verb, message) {
  const dialog = byId("confirm");
  setText(byId("question"), question);
  setText(byId("consequence"), consequence);
  setText(byId("yes"), verb);
  byId("yes").onclick = () => command(message);
  dialog.showModal();
}

const name = (player) => players.get(player)?.label || `P${player}`;
// The server is silent while nothing changes, which is just when the wait matters.
const sinceHeard = () => (latest.overview.paused ? 0 : (performance.now() - heardAt) / 1000);
const isSlow = (cohort) =>
  cohort?.waiting_for.length > 0 && cohort.seconds_waited + sinceHeard() >= SLOW_SECONDS;
const isActive = (cohort) => cohort.stage !== "finished";

function names(list) {
  const shown = list
    .slice(0, MOST_NAMES)
    .map((player) => name(player) + (players.get(player)?.present ? "" : " (offline)"));
  return shown.join(", ") + (list.length > MOST_NAMES ? ` and ${list.length - MOST_NAMES} more` : "");
}

function cohortProgress({ stage, turn }) {
  if (stage === "playing") return roundsInPlay(latest.overview, turn, turn).join(" ");
  return stage === "finished" ? "Finished" : "Instructions";
}

const drawCohorts = liveTable(
  byId("cohorts"),
  "cohort",
  [
    { title: "Cohort", text: (row) => row.cohort },
    { title: "Treatment", text: (row) => row.treatment, optional: true },
    {
      title: "Players",
      text: (row) => row.people + (row.computers ? ` + ${count(row.computers, "computer")}` : ""),
    },
    { title: "Progress", text: cohortProgress },
    { title: "Waiting for", text: (row) => names(row.waiting_for) },
    { title: "Waited", text: (row) => (isActive(row) ? duration(row.seconds_waited + sinceHeard()) : "") },
    {
      title: "Time left",
      text: (row) => (row.seconds_left == null ? "" : duration(Math.max(0, row.seconds_left - sinceHeard()))),
      optional: true,
    },
  ],
  (row) => (isSlow(row) ? "slow" : ""),
);

function removeButton({ player }) {
  const consequence = "They can't come back. Their choices so far are kept, and nobody will wait for them.";
  const onclick = () =>
    confirmThen(`Remove ${name(player)}?`, consequence, "Remove", { type: "remove", player });
  return h("button.button.small", { onclick, "aria-label": `Remove P${player}` }, "Remove");
}

const drawPlayers = liveTable(
  byId("players"),
  "player",
  [
    { title: "Player", text: (row) => `P${row.player}` },
    { title: "Label", text: (row) => row.label, optional: true },
    {
      title: "Doing",
      text: (row) => (row.phase === "play" && row.holding_up ? "Choosing" : STATES[row.outcome ?? row.phase]),
    },
    { title: "Page", text: (row) => (row.present ? "Open" : "Offline") },
    { title: "Cohort", text: (row) => row.cohort, optional: true },
    { title: "Role", text: (row) => (row.role === "player" ? "" : row.role), optional: true },
    { title: "Quiz tries", text: (row) => row.quiz_attempts || "", optional: true },
    { title: "Missed", text: (row) => row.missed },
    { title: "Points", text: (row) => number(row.points) },
    { title: "Payment", text: (row) => row.payment, optional: true },
    { title: h("span.unseen", "Remove"), make: removeButton, shown: (row) => row.phase !== "finished" },
  ],
  (row) => (row.holding_up && isSlow(cohorts.get(row.cohort)) ? "slow" : row.present ? "" : "absent"),
);

function advice(overview) {
  if (overview.stage === "finished")
    return "The session is over. Open the debrief, or download the data below.";
  if (overview.paused) return "Paused. Nobody can choose, and the clocks stand still.";
  if (overview.ending) return "Each cohort will stop after its current round.";
  if (overview.stage === "lobby") {
    if (overview.closed) return "Waiting for those who have joined and not yet begun.";
    if (overview.starts_itself) return "Cohorts start by themselves as they fill.";
    if (!overview.can_start) return "Show the projector page, and wait for people to join.";
    const reading = latest.players.filter(
      (row) => row.present && ["consent", "instructions"].includes(row.phase),
    );
    return `Start when everyone is in.${reading.length ? ` ${count(reading.length, "is", "are")} still reading.` : ""}`;
  }
  const slow = latest.cohorts
    .filter(isSlow)
    .sort((a, b) => b.seconds_waited - a.seconds_waited)
    .flatMap((cohort) => cohort.waiting_for);
  const isPlaying = latest.cohorts.some((cohort) => cohort.stage === "playing");
  const place = isPlaying ? roundsInPlay(overview).join(" ") : "Reading the instructions";
  return `${place}.${slow.length ? ` Waiting for ${names(slow)}.` : ""}`;
}

function stageName({ stage, paused, ending }) {
  if (stage === "finished") return "Finished";
  return paused ? "Paused" : ending ? "Ending" : stage === "lobby" ? "Joining" : "Playing";
}

const end = h("button.button.danger", {
  hidden: true,
  onclick: () =>
    confirmThen(
      "End the session?",
      "Every cohort finishes the round it is in, and then sees its earnings. Nobody else can join. This can't be undone.",
      "End the session",
      { type: "end" },
    ),
});

const stopAdmitting = h(
  "button.button",
  {
    hidden: true,
    onclick: () =>
      confirmThen(
        "Stop admitting people?",
        "Everyone who has joined plays on to the end. Anyone new is turned away, without a fee. This can't be undone.",
        "Admit no one else",
        { type: "close" },
      ),
  },
  "Stop admitting",
);

function warnings({ overview, players: rows }) {
  const unnamed = data.prolific ? rows.filter((row) => !row.label && row.outcome !== "after_close").length : 0;
  return [
    data.lacks_codes &&
      "This session has no completion code, so the last page can't send anyone back to the study's site. " +
        "Before you recruit, make a new session with completion_codes.",
    unnamed > 0 &&
      `${count(unnamed, "person", "people")} joined without a Prolific id, so Prolific can't pay their bonus.`,
    overview.closed && overview.stage !== "finished" && "No one new is admitted.",
  ].filter(Boolean);
}

function draw() {
  if (!latest) return;
  const { overview } = latest;
  updateControls(overview);
  showProgress(overview);
  byId("address").parentElement.hidden = overview.stage === "finished" || overview.closed;
  stopAdmitting.hidden =
    overview.closed || !(overview.starts_itself || (overview.paid && overview.stage !== "lobby"));
  setText(byId("warnings"), warnings(latest).join(" "));
  end.hidden = overview.stage === "finished" || overview.ending;
  setText(end, overview.stage === "lobby" ? "End the session now" : "End after this round");
  setText(byId("stage"), stageName(overview));
  setText(byId("advice"), advice(overview));
  const counts = {
    [`Joined, of ${count(overview.seats, "seat")}`]: overview.joined,
    "With the page open": overview.present,
    "Not yet in a game": overview.waiting,
    Finished: overview.finished,
    ...(overview.turned_away > 0 && { "Found no seat": overview.turned_away }),
  };
  fill(
    byId("counts"),
    Object.entries(counts).map(([title, value]) => h("div.card", h("dt", title), h("dd", value))),
  );
  drawCohorts([...latest.cohorts].sort((a, b) => isActive(b) - isActive(a)));
  drawPlayers(latest.players);
}

fillLinks(data);
byId("controls").append(stopAdmitting, end);
setText(byId("code"), data.session_code);
setText(byId("address"), data.url + (data.prolific ? "?PROLIFIC_PID={{%PROLIFIC_PID%}}" : ""));
fill(
  byId("settings"),
  Object.entries(data.settings).map(([setting, value]) => h("div", h("dt", setting), h("dd", value))),
);
setInterval(() => latest?.overview.stage === "playing" && draw(), 1000);
