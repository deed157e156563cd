// Replays a game on the `Board`. The page holds all its positions:
//
//   changes    for each position, the pieces that have moved, with their new progress
//   places     each position at which the ranking changes, with each colour's rank from there on
//   captions   who acted, their die and a sentence; `captionAt` has the one of each position
//   chances    for each side, its chance of winning in each position, as bytes in base64
//   turns, captures   the positions to which the keys jump

const game = JSON.parse(element("game").textContent);
const last = game.changes.length - 1;
const chances = game.chances.map((curve) => atob(curve));
const board = new Board(game);
const PAUSE = 600; // milliseconds for a position, at the usual speed

const placings = []; // one for each position
for (const changes of game.changes) {
  const placing = [...(placings[placings.length - 1] || [])];
  for (const [piece, progress] of changes) placing[piece] = progress;
  placings.push(placing);
}

let position = 0;
let timer = null; // while it plays
let typed = ""; // the digits of a position to jump to
let addressTimer = null; // puts the position into the page's address after a while

// Drawing

function drawBoard(time) {
  const before = placings[Math.max(position - 1, 0)];
  board.show(placings[position], before, game.captures.includes(position), time);
  board.showPlaces(game.places.filter(([since]) => since <= position).pop()[1]);
}

function drawCaption(time = 0) {
  const [colour, die, text] = game.captions[game.captionAt[position]];
  all("#actor svg").forEach((icon, own) => (icon.style.display = own === colour ? "" : "none"));
  showDie(die, colour, time);
  element("caption").setAttribute("aria-live", timer ? "off" : "polite");
  element("caption").textContent = text;
  const number = typed ? `${typed}_` : position;
  element("position").textContent = game.words.position.replace("#", number);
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
  const time = position === before + 1 ? (timer ? 0.9 * pause() : 2 * PAUSE) : 0;
  drawBoard(time);
  drawCaption(game.changes[position].length ? 0 : Math.min(time, 300));
  drawChart();
  clearTimeout(addressTimer); // browsers refuse a page that changes its address too often
  addressTimer = setTimeout(() => history.replaceState(null, "", `#${position}`), 400);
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

// Whether the focused control has its own use for this key.
function belongsToControl({ key, target }) {
  if (target.matches("button")) return key === " ";
  return target.matches("select, input") && /^(Arrow|Home|End| $)/.test(key);
}

document.addEventListener("keydown", (event) => {
  const action = keys[event.key] || (typed && keysAfterDigits[event.key]);
  if (!action || event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return;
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
window.onhashchange = () => seek(parseInt(location.hash.slice(1), 10) || 0);
window.onhashchange();
