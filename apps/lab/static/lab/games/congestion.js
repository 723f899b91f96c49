// Route choice: the network with each road's delay, the last round's traffic, and a button for each route.

import { count, h, number, scroller, svg } from "../dom.js";
import { layOut } from "./parts.js";

/** Each road as a curve. Roads between the same two places bow apart. */
function curves(roads, spots, bow) {
  const ends = (road) => [road.start, road.end].sort((a, b) => a - b);
  return roads.map((road) => {
    const siblings = roads.filter((other) => String(ends(other)) === String(ends(road)));
    const [[ax, ay], [bx, by]] = ends(road).map((place) => spots[place]);
    const offset = (bow * (siblings.indexOf(road) - (siblings.length - 1) / 2)) / Math.hypot(bx - ax, by - ay);
    const [from, to] = [spots[road.start], spots[road.end]];
    const control = [(ax + bx) / 2 - 2 * offset * (by - ay), (ay + by) / 2 + 2 * offset * (bx - ax)];
    const at = (t) => from.map((start, i) => (1 - t) ** 2 * start + 2 * t * (1 - t) * control[i] + t ** 2 * to[i]);
    return { d: `M${from}Q${control} ${to}`, at, length: Math.hypot(bx - ax, by - ay) };
  });
}

export function congestion(screen) {
  const { places, positions, roads, routes, role, other_roles: otherRoles, ends, reward } = screen.board;
  const isFlat = positions.every(([, y]) => y === 0);
  const room = { side: roads.length > 5 ? 48 : 30, end: isFlat ? 26 * roads.length + 14 : 26, most: roads.length > 5 ? 210 : 140, apart: 90 };
  const { width, height, zoom, spots } = layOut(positions, room);
  const paths = curves(roads, spots, isFlat ? 68 : 50);
  const viewBox = `0 0 ${width} ${height}`;
  const minutes = (round) => reward - round.payoff;

  function loads({ action, others }) {
    const cars = roads.map(() => 0);
    const taken = [routes[role][action], ...others.map((route, seat) => routes[otherRoles[seat]][route])];
    for (const road of taken.flat()) cars[road] += 1;
    return cars;
  }

  function arrow({ at, length }) {
    const t = 1 - Math.min(0.3, 30 / length);
    const [[x, y], [nextX, nextY]] = [at(t), at(t + 0.01)];
    const angle = (180 * Math.atan2(nextY - y, nextX - x)) / Math.PI;
    return svg("path.arrow", { d: "M-3 -4l5 4l-5 4", transform: `translate(${x} ${y}) rotate(${angle})` });
  }

  function sign(road, index, cars) {
    const [x, y] = paths[index].at(0.5);
    const lines = [isFlat ? `${road.name && `${road.title}: `}${road.formula}` : road.formula];
    if (cars) {
      const delay = isFlat ? `, ${number(road.fixed + road.per_driver * cars[index])} min` : "";
      lines.push(count(cars[index], "car") + delay);
    }
    const [wide, tall] = [8 + 6.4 * Math.max(...lines.map((line) => line.length)), 5 + 14 * lines.length];
    return svg(
      "g.sign",
      svg("rect", { x: x - wide / 2, y: y - tall / 2, width: wide, height: tall, rx: 5 }),
      lines.map((line, row) => svg("text", { x, y: y - tall / 2 + 14 * (row + 1) }, line)),
    );
  }

  function junction([x, y], place) {
    const label = places[place].length > 12 ? `${places[place].slice(0, 11)}…` : places[place];
    const wide = Math.max(24, 12 + 7 * label.length);
    const left = Math.min(Math.max(1, x - wide / 2), width - wide - 1);
    return svg(
      ends.includes(place) ? "g.junction.end" : "g.junction",
      svg("rect", { x: left, y: y - 12, width: wide, height: 24, rx: 12 }),
      svg("text", { x: left + wide / 2, y: y + 4 }, label),
    );
  }

  function network(round) {
    const cars = round?.others && loads(round);
    const own = round ? routes[role][round.action] : [];
    const description = `Minutes on each road: ${roads.map((road) => `${road.title}, ${road.formula}`).join("; ")}`;
    const thickness = (road) => (cars ? 10 + (10 * cars[road]) / screen.players : 12);
    const map = svg(
      "svg.network",
      { viewBox, role: "img", "aria-label": description, "--least": `${zoom > 1 ? width : 0}px` },
      paths.map(({ d }, road) => svg(own.includes(road) ? "path.road.taken" : "path.road", { d, "stroke-width": thickness(road) })),
      paths.map(arrow),
      spots.map(junction),
      roads.map((road, index) => sign(road, index, cars)),
    );
    return zoom > 1 ? scroller("Map", map) : map;
  }

  function board() {
    const sketch = (route) =>
      svg(
        "svg.sketch",
        { viewBox, "aria-hidden": "true" },
        paths.map(({ d }) => svg("path", { d })),
        route.map((road) => svg("path.taken", { d: paths[road].d })),
      );
    const buttons = routes[role].map((route, action) => h("button.choice", sketch(route), screen.actions[action].label));
    return { element: h("div.choices.routes", { "--across": buttons.length === 3 ? 3 : 2 }, buttons), buttons };
  }

  function result(round) {
    const traffic = round.others
      ? loads(round).map((cars, road) => `${roads[road].title}: ${count(cars, "driver")}.`)
      : ["The traffic isn't shown."];
    return {
      headline: `Your trip took ${number(minutes(round))} min`,
      words: [`You took ${screen.actions[round.action].label}.`, ...traffic].join(" "),
      picture: network(round),
    };
  }

  return {
    emblem: "car",
    board,
    result,
    ownColumn: "Route",
    columns: [["Minutes", (round) => (round.action == null ? "" : number(minutes(round)))]],
    picture: network,
    backdrop: network,
  };
}
