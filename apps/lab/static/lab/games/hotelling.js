// Hotelling: the map is the board. Each place is a button, and the last round's stands are drawn on it.

import { count, fill, h, icon, number, scroller, svg } from "../dom.js";
import { layOut } from "./parts.js";

export function hotelling(screen) {
  const { people, roads } = screen.board;
  const { width, height, zoom, spots } = layOut(screen.board.positions, { side: 34, end: 48, most: 200, apart: 56 });
  const name = (place) => screen.actions[place].label;
  const evenRoads = roads.every((road) => road.length === roads[0].length);

  function street({ start, end, length }) {
    const [[x1, y1], [x2, y2]] = [spots[start], spots[end]];
    return [
      svg("line.street", { x1, y1, x2, y2 }),
      !evenRoads && svg("text.halo", { x: (x1 + x2) / 2, y: (y1 + y2) / 2 + 4 }, number(length)),
    ];
  }

  function drawMap(tag) {
    const stands = spots.map(() => h("span.stands", { "aria-hidden": "true" }));
    const places = spots.map(([x, y], place) =>
      h(
        `${tag}.place`,
        {
          "--x": `${(100 * x) / width}%`,
          "--y": `${(100 * y) / height}%`,
          "aria-label": `${name(place)}, ${count(people[place], "person", "people")}`,
          role: tag === "div" && "img",
        },
        stands[place],
        number(people[place]),
        h("span.name", name(place)),
      ),
    );
    const streets = svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" }, roads.map(street));
    const map = h("div.town", { "--least": `${zoom > 1 ? width : 0}px` }, streets, places);
    return { element: zoom > 1 ? scroller("Map", map) : map, places, stands };
  }

  function board() {
    const { element, places, stands } = drawMap("button.choice");
    const key = h("p.aside.key");
    function update(turn, last) {
      fill(key, last && "The map shows the last round's stands.");
      stands.forEach((badge, place) => {
        const rivals = last?.others?.filter((other) => other === place).length ?? 0;
        fill(
          badge,
          last?.action === place && h("span.yours", "you"),
          rivals > 0 && h("span", icon("stand"), rivals > 1 && `×${rivals}`),
        );
      });
    }
    return { element: [element, key], buttons: places, update };
  }

  function rivals({ others }) {
    const taken = [...new Set(others)].sort((a, b) => a - b);
    const times = (place) => others.filter((other) => other === place).length;
    return others && taken.map((place) => name(place) + (times(place) > 1 ? ` ×${times(place)}` : "")).join(", ");
  }

  return {
    emblem: "stand",
    compact: true,
    board,
    result: (round) => ({
      headline: count(Math.round(100 * round.payoff) / 100, "customer"),
      caption: `You: ${name(round.action)}. Other stands: ${rivals(round) ?? "not shown"}.`,
    }),
    columns: screen.feedback === "own" ? [] : [["Other stands", rivals]],
    picture: () => drawMap("div").element,
  };
}
