// Sets out and moves the pieces of the drawing that `board.py` makes. It knows no rule.
//
// A *placing* has the progress of every piece: -1 in the yard, and null once it has left the board.
"use strict";

const element = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const wantsCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

const YARD = -1;
const HOP = 150; // the most milliseconds that a hop from one field to the next takes
const FLIGHT = 3; // a piece's flight back to its yard takes as long as this many hops

// Makes an SVG element.
function drawn(name, attributes, ...content) {
  const made = document.createElementNS(element("board").namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...content);
  return made;
}

function badge(kind, [x, y], text) {
  const parts = [drawn("circle", { r: 2.6 }), drawn("text", {}, text)];
  return drawn("g", { class: kind, transform: `translate(${x},${y})` }, ...parts);
}

function transformOf([x, y], size = 1) {
  return `translate(${x}px, ${y}px) scale(${size})`;
}

class Board {
  // `routes` has, for each colour, the [x, y] of each progress from 0. `pieces` has each piece's
  // colour, and its [x, y] in the yard.
  constructor({ routes, pieces }) {
    this.routes = routes;
    this.pieces = pieces;
    this.tokens = all(".piece");
  }

  placeOf(piece, progress) {
    const { colour, yard } = this.pieces[piece];
    return progress === YARD ? yard : this.routes[colour][progress];
  }

  // Shows a placing, and the move that led to it from the one `before`. With `time`, the move is
  // played in at most so many milliseconds. Returns the delay until each of its hops lands.
  show(placing, before, isCapture, time = 0) {
    this.setOut(placing);
    const ways = placing.map((to, piece) => this.wayOf(piece, before[piece], to));
    const mover = placing.findIndex((at, piece) => at !== YARD && ways[piece].length);
    const way = ways[mover] ?? [];
    element("trail").setAttribute("points", way.join(" "));
    const burst = element("burst");
    burst.getAnimations().forEach((animation) => animation.cancel());
    burst.setAttribute("display", isCapture && way.length ? "inline" : "none");
    if (way.length) burst.style.transform = transformOf(way[way.length - 1]);

    const hops = Math.max(way.length - 1, 0);
    const beats = hops + (isCapture || !hops ? FLIGHT : 0);
    const beat = wantsCalm() ? 0 : Math.min(HOP, time / beats);
    if (beat) this.play(ways, mover, beat, hops * beat);
    return Array.from({ length: hops }, (_, hop) => (hop + 1) * beat);
  }

  // Shows the medals. `places` has the rank, from 1, of each colour that has finished.
  showPlaces(places) {
    for (const medal of all(".medal")) {
      const place = places[medal.dataset.colour];
      medal.setAttribute("display", place ? "inline" : "none");
      medal.querySelector("text").textContent = `${place ?? 0}.`;
    }
  }

  // Puts each piece on its field. Pieces that share one stand in a ring, with a count beside them.
  setOut(placing) {
    const places = placing.map((at, piece) => at !== null && this.placeOf(piece, at));
    const counts = [];
    this.tokens.forEach((token, piece) => {
      token.getAnimations().forEach((animation) => animation.cancel());
      token.setAttribute("display", places[piece] ? "inline" : "none");
      if (!places[piece]) return;
      const crowd = [...places.keys()].filter((other) => `${places[other]}` === `${places[piece]}`);
      const [x, y] = places[piece];
      const angle = 2 * Math.PI * (crowd.indexOf(piece) / crowd.length + 3 / 8);
      const aside = [x + 2.4 * Math.cos(angle), y + 2.4 * Math.sin(angle)];
      token.style.transform = crowd.length > 1 ? transformOf(aside, 0.72) : transformOf([x, y]);
      if (crowd[1] === piece) counts.push(badge("count", [x + 4, y - 4], `\u00d7${crowd.length}`));
    });
    element("counts").replaceChildren(...counts);
  }

  // The [x, y] of each field on a piece's way, with both ends. A way to the yard, or one that is
  // longer than a die allows, is a single leap.
  wayOf(piece, from, to) {
    if (from === to || from === null || to === null) return [];
    const isStraight = to === YARD || Math.abs(to - from) > 6;
    const way = [from];
    for (let at = from; at !== to; ) way.push((at = isStraight ? to : at + Math.sign(to - from)));
    return way.map((progress) => this.placeOf(piece, progress));
  }

  // The moving piece hops along its way. Any piece that it sends to the yard flies on its arrival.
  play(ways, mover, beat, arrival) {
    const onArrival = { duration: FLIGHT * beat, delay: arrival, fill: "backwards" };
    ways.forEach((way, piece) => {
      if (!way.length) return;
      const token = this.tokens[piece];
      const frames = way.flatMap((place, n) => {
        const aloft = n && [0, 1].map((axis) => (place[axis] + way[n - 1][axis]) / 2 - 2 * axis);
        return [...(n ? [transformOf(aloft, 1.35)] : []), transformOf(place)];
      });
      const flight = { ...onArrival, easing: "ease-out" };
      token.animate({ transform: frames }, piece === mover ? arrival : flight);
      if (piece === mover) element("counts").before(token); // above the pieces that it passes
    });
    const burst = element("burst");
    const sizes = [0, 1.7, 1].map((size) => `${burst.style.transform} scale(${size})`);
    burst.animate({ transform: sizes }, onArrival);
  }
}

// Shows a face, or none for 0. With `time`, the die tumbles for so many milliseconds.
function showDie(face, colour, time = 0) {
  const die = element("die");
  die.setAttribute("class", `c${colour}`);
  for (const pip of die.querySelectorAll("circle")) {
    pip.style.display = pip.dataset.faces.includes(face) ? "" : "none";
  }
  if (!time || wantsCalm()) return;
  const tumble = ["rotate(-400deg) scale(0.4)", "rotate(-70deg) scale(1.3)", "none"];
  die.animate({ transform: tumble }, { duration: time, easing: "ease-out" });
}

