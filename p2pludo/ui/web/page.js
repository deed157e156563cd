// Moves the pieces through the positions of a game. It knows no rule: the page holds them all.
//
//   routes     for each colour, the place on the board of each progress from 0
//   pieces     each piece's colour, and its place in the yard
//   changes    for each position, the pieces that have moved, with their new progress
//   captions   who acted, their die and a sentence; `captionAt` has the one of each position
//   chances    for each side, its chance of winning in each position, as bytes in base64
//   turns, captures   the positions to which the keys jump
"use strict";

const element = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];

const game = JSON.parse(element("game").textContent);
const last = game.changes.length - 1;
const chances = game.chances.map((curve) => atob(curve));
const tokens = all(".piece");
const YARD = -1;
const PAUSE = 600; // milliseconds for a position, at the usual speed

// For each position, the progress of every piece. One that has left the board has null.
const placings = [];
for (const changes of game.changes) {
  const placing = [...(placings[placings.length - 1] || [])];
  for (const [piece, progress] of changes) placing[piece] = progress;
  placings.push(placing);
}

let position = 0;
let timer = null; // while it plays
let typed = ""; // the digits of a position to jump to

// Drawing

function placeOf(piece, progress) {
  const { colour, yard } = game.pieces[piece];
  return progress === YARD ? yard : game.routes[colour][progress];
}

// The places that a piece has passed since the position before. Into the yard it goes straight.
function wayOf(piece) {
  const from = placings[Math.max(position - 1, 0)][piece];
  const to = placings[position][piece];
  if (from === to || to === null) return [];
  const way = [from];
  if (to === YARD) way.push(to);
  for (let at = from; to !== YARD && at !== to; ) way.push((at += Math.sign(to - from)));
  return way.map((progress) => placeOf(piece, progress));
}

function transformOf([x, y], size = 1) {
  return `translate(${x}px, ${y}px) scale(${size})`;
}

// Pieces that share a field are drawn smaller, in a ring.
function drawPieces() {
  const places = placings[position].map((at, piece) => at !== null && placeOf(piece, at));
  tokens.forEach((token, piece) => {
    token.getAnimations().forEach((animation) => animation.cancel());
    token.setAttribute("display", places[piece] ? "inline" : "none");
    if (!places[piece]) return;
    const crowd = [...places.keys()].filter((other) => `${places[other]}` === `${places[piece]}`);
    const angle = (2 * Math.PI * crowd.indexOf(piece)) / crowd.length + Math.PI / 4;
    const reach = crowd.length > 1 ? 2.8 : 0;
    const [x, y] = places[piece];
    const place = [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
    token.style.transform = transformOf(place, Math.min(1, 1.1 / Math.sqrt(crowd.length)));
  });
  const mover = placings[position].findIndex((at, piece) => at !== YARD && wayOf(piece).length);
  element("trail").setAttribute("points", mover < 0 ? "" : wayOf(mover).join(" "));
}

function walkPieces() {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  tokens.forEach((token, piece) => {
    const frames = wayOf(piece).map((place) => ({ transform: transformOf(place) }));
    if (frames.length) token.animate(frames, Math.min(90 * frames.length, 0.8 * pause()));
  });
}

function drawCaption() {
  const [colour, die, text] = game.captions[game.captionAt[position]];
  all("#actor svg").forEach((icon, own) => (icon.style.display = own === colour ? "" : "none"));
  for (const pip of all("#die circle")) {
    pip.style.display = pip.dataset.faces.includes(die) ? "" : "none";
  }
  element("caption").setAttribute("aria-live", timer ? "off" : "polite");
  element("caption").textContent = text;
  element("position").textContent = game.words.position.replace("#", typed ? `${typed}_` : position);
  element("slider").value = position;
  element("play").textContent = timer ? game.words.pause : game.words.play;
}

function drawChart() {
  all(".cursor").forEach((line) => line.setAttribute("transform", `translate(${position})`));
  all(".chance").forEach((label, side) => {
    label.textContent = `${chances[side].charCodeAt(position)}%`;
  });
}

function show(wanted) {
  const before = position;
  position = Math.max(0, Math.min(wanted, last));
  drawPieces();
  if (position === before + 1) walkPieces();
  drawCaption();
  drawChart();
}

// Playing and seeking

function pause() {
  return PAUSE / element("speed").value;
}

function playOn() {
  timer = position + 1 < last ? setTimeout(playOn, pause()) : null;
  show(position + 1);
}

function seek(wanted) {
  clearTimeout(timer);
  timer = null;
  typed = "";
  show(wanted);
}

function toggle() {
  if (timer) return seek(position);
  if (position === last) show(0);
  playOn();
}

function jump(stops, direction) {
  const ahead = stops.filter((stop) => Math.sign(stop - position) === direction);
  seek(ahead[direction > 0 ? 0 : ahead.length - 1] ?? position);
}

function hasten(direction) {
  const speed = element("speed");
  speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + direction, speed.length - 1));
}

function type(digits) {
  typed = digits.slice(0, 9);
  drawCaption();
}

// Keys and clicks

const keys = {
  " ": toggle,
  "+": () => hasten(1),
  "=": () => hasten(1),
  "-": () => hasten(-1),
  ArrowRight: () => seek(position + 1),
  ArrowLeft: () => seek(position - 1),
  ArrowDown: () => jump(game.turns, 1),
  ArrowUp: () => jump(game.turns, -1),
  c: () => jump(game.captures, 1),
  C: () => jump(game.captures, -1),
  Home: () => seek(0),
  End: () => seek(last),
};
for (const digit of "0123456789") keys[digit] = () => type(typed + digit);

// Without a number before it, Enter still presses the button that has the focus.
const keysAfterDigits = {
  Enter: () => seek(Number(typed)),
  Backspace: () => type(typed.slice(0, -1)),
  Escape: () => type(""),
};

document.addEventListener("keydown", (event) => {
  const action = keys[event.key] || (typed && keysAfterDigits[event.key]);
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

element("first").onclick = keys.Home;
element("back").onclick = keys.ArrowLeft;
element("play").onclick = toggle;
element("forward").onclick = keys.ArrowRight;
element("last").onclick = keys.End;
element("slider").oninput = (event) => seek(Number(event.target.value));

for (const strip of all(".strip")) {
  strip.onclick = (event) => {
    const { left, width } = strip.getBoundingClientRect();
    seek(Math.round((last * (event.clientX - left)) / width));
  };
}

for (const button of all("[data-position]")) {
  button.onclick = () => {
    element("table").scrollIntoView({ block: "nearest" });
    seek(button.dataset.position - 1);
    seek(position + 1); // one step, so that the move is seen
  };
}

element("speed").value = 1;
element("player").hidden = false;
show(0);
