// The projector: how to join, the head count, and how far play has come. It names no one.

import { byId, fill, h, pageData, setText } from "./dom.js";
import { controls, fillLinks, roundsInPlay, showProgress } from "./host/controls.js";

const MOST_DOTS = 120;
const data = pageData();

function headline(overview) {
  const { stage, present, paused, finished } = overview;
  if (stage === "finished") return ["Finished", finished ? "Thank you for playing." : ""];
  if (paused) return ["Paused", ""];
  if (stage === "lobby") return [present, present === 1 ? "person is here" : "people are here"];
  return roundsInPlay(overview);
}

function invitation({ stage, joined, seats, can_join: canJoin }) {
  if (joined >= seats) return `All ${seats} seats are taken at`;
  if (!canJoin) return "Lost your page? Scan the code, or go to";
  return stage === "lobby" ? "Scan the code with your phone, or go to" : "Just arrived? Scan the code, or go to";
}

function drawCrowd(people) {
  const crowd = byId("crowd");
  while (crowd.childElementCount > people) crowd.lastChild.remove();
  while (crowd.childElementCount < people) crowd.append(h("i"));
}

const { update } = controls(data, (overview) => {
  const [figure, caption] = headline(overview);
  document.body.dataset.stage = overview.stage;
  setText(byId("figure"), figure);
  setText(byId("caption"), caption);
  setText(byId("invitation"), invitation(overview));
  byId("debrief")?.toggleAttribute("hidden", overview.stage !== "finished");
  drawCrowd(overview.stage === "lobby" ? Math.min(overview.present, MOST_DOTS) : 0);
  showProgress(overview);
  update(overview);
});

const url = new URL(data.url, location.href);
// Phones assume http, so only https needs typing.
const site = url.protocol === "https:" ? url.origin : url.host;
const pieces = [...site.split(/(?=\.)/), url.pathname + url.search].map((piece) => h("span", piece));
fill(byId("address"), pieces);
byId("unreachable").hidden = !/^(localhost|127\..*|0\.0\.0\.0|\[::1\])$/.test(url.hostname);
byId("qr").setAttribute("viewBox", `0 0 ${data.qr.size} ${data.qr.size}`);
byId("qr").firstChild.setAttribute("d", data.qr.path);
fillLinks(data);
