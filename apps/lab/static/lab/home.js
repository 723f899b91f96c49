// The list of sessions.

import { byId, h, pageData } from "./dom.js";
import { fillLinks } from "./host/controls.js";
import { liveTable } from "./host/table.js";

const data = pageData();
const link = (key, text) => (session) =>
  h("a.button.small", { href: session[key], "aria-label": `${text}, session ${session.code}` }, text);

fillLinks(data);
liveTable(byId("sessions"), "code", [
  { title: "Game", text: (session) => session.title },
  { title: "Session", text: (session) => session.code },
  { title: "Made", text: (session) => session.created },
  { title: "Joined", text: (session) => session.joined },
  { title: h("span.unseen", "Projector"), make: link("projector_url", "Projector") },
  { title: h("span.unseen", "Controls"), make: link("host_url", "Controls") },
])(data.sessions);
