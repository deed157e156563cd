// Shows the frames that `frames.py` makes, and sends back the id of what is tapped.

const REACH = 13; // how far beside a piece a tap still counts; a field is 10 wide
const DOUBLE_TAP = 350; // milliseconds in which a second tap must not answer the next choice
const REMARK = 6000; // milliseconds for which a new remark stands in place of the latest news

let shown = {}; // the last frame
let board = null;
let targets = []; // where a tap on the board makes a move
let tappedAt = -Infinity;
let remarkedAt = -Infinity;
let deadline = null; // when the turn's timer runs out; null while it does not run

// Small parts

function made(name, className, ...content) {
  const part = Object.assign(document.createElement(name), { className });
  part.append(...content);
  return part;
}

const icon = (colour) => element("icons").content.children[colour].cloneNode(true);
const paragraphs = (lines) => (lines ?? []).map((line) => made("p", "", line));
const ofKind = (frame, ...kinds) => (frame.offers ?? []).filter(({ kind }) => kinds.includes(kind));
const isOwnTurn = (frame) => ofKind(frame, "move", "roll").length > 0;
const isTyping = () => document.activeElement.matches("input");

// Fills an element with the nodes that `make` makes of the content, but only if that has changed.
// So a button keeps the focus, and a screen reader reads a text out once.
function fill(id, content, make = (text) => [text ?? ""]) {
  const part = element(id);
  const json = JSON.stringify(content ?? null);
  if (part.filledWith === json) return;
  part.filledWith = json;
  if (part.contains(document.activeElement)) element("status").focus({ preventScroll: true });
  part.replaceChildren(...make(content));
}

// Like `fill`, for a list of [number, text] that grows at its end and shrinks at its start. The
// lines that remain are left alone, so that a screen reader reads out only the new ones.
function fillLog(id, entries = []) {
  const log = element(id);
  const old = new Map([...log.children].map((line) => [line.key, line]));
  for (const entry of entries) {
    const key = JSON.stringify(entry);
    if (!old.delete(key)) log.append(Object.assign(made("p", "", entry[1]), { key }));
  }
  old.forEach((line) => line.remove());
}

// Taps

function tap(offer) {
  const isChoice = offer.kind === "move" || offer.kind === "roll";
  if (isChoice && performance.now() - tappedAt < DOUBLE_TAP) return;
  if (isChoice) tappedAt = performance.now();
  element("refusal").textContent = "";
  connection.send({ tap: offer.id });
}

function button(offer, ...content) {
  const look = `${offer.kind} ${offer.isBest ? "best" : ""}`;
  return Object.assign(made("button", look, ...content), { onclick: () => tap(offer) });
}

function choiceButton(offer, index) {
  if (offer.kind !== "move") return button(offer, offer.label);
  const piece = made("span", "faint", `${offer.piece}: `);
  const told = made("span", "", piece, offer.label, made("small", "faint", offer.hint ?? ""));
  return button(offer, made("b", "", index + 1), told);
}

// The nearest piece or landing place counts, so a thumb need not be exact. A tap on a piece that
// has two moves does nothing: the person must tap the landing place or the button.
function tapBoard({ clientX, clientY }) {
  const screenToBoard = element("board").getScreenCTM().inverse();
  const at = new DOMPoint(clientX, clientY).matrixTransform(screenToBoard);
  const distance = ({ place: [x, y] }) => Math.hypot(x - at.x, y - at.y);
  const inReach = targets.filter((each) => distance(each) < REACH);
  const [nearest] = inReach.sort((a, b) => distance(a) - distance(b));
  if (nearest?.offer) tap(nearest.offer);
}

// The board

// Marks each move on offer with its pieces, its way and its number, and sets the `targets`.
function drawMoves(moves, placing) {
  const marks = [];
  const numbers = [];
  const [sources, landings] = [[], []];
  moves.forEach((offer, index) => {
    const { colour, source, target } = offer;
    const canMove = (piece) => board.pieces[piece].colour === colour && placing[piece] === source;
    const movers = [...placing.keys()].filter(canMove);
    const way = board.wayOf(movers[0], source, target);
    const [x, y] = way[way.length - 1];
    const isOnlyMove = moves.filter((other) => other.source === source).length === 1;
    const path = drawn("polyline", { class: "path", points: way.join(" ") });
    const mark = drawn("g", { class: `c${colour}` }, path);
    for (const place of new Set(movers.map((piece) => board.placeOf(piece, source)))) {
      const halo = drawn("circle", { class: "halo", r: 5.8 });
      mark.append(drawn("g", { transform: `translate(${place})` }, halo));
      sources.push({ place, offer: isOnlyMove ? offer : null });
    }
    mark.append(drawn("circle", { class: "landing", cx: x, cy: y, r: 5 }));
    landings.push({ place: [x, y], offer });
    marks.push(mark);
    numbers.push(badge("number", [way[0][0] - 4, way[0][1] - 4], index + 1));
    numbers.push(badge("number", [x + 4, y + 4], index + 1));
  });
  targets = [...sources, ...landings]; // where one move ends and another begins, the piece counts
  element("offers").replaceChildren(...marks);
  element("numbers").replaceChildren(...numbers);
}

function drawBoard(frame) {
  if (frame.board) {
    element("stage").innerHTML = frame.board.svg; // safe, as the laptop has escaped every name
    const { width, height } = element("board").viewBox.baseVal;
    element("board").style.setProperty("--shape", width / height);
    element("board").onclick = tapBoard;
    board = new Board(frame.board);
    board.setOut(frame.placing);
  } else if (`${frame.placing}` !== `${shown.placing}`) {
    const before = frame.isUndone ? frame.placing : shown.placing; // a take-back leaves no trail
    const hops = board.show(frame.placing, before, frame.isCapture, Math.max(frame.hold, 600));
    hops.forEach((landing) => sound("hop", landing));
    if (frame.isCapture) sound("capture", hops.pop());
  }
  board.showPlaces(frame.places);
  const moves = ofKind(frame, "move");
  if (frame.board || JSON.stringify(moves) !== JSON.stringify(ofKind(shown, "move"))) {
    drawMoves(moves, frame.placing);
  }
  const [, face, colour] = frame.die;
  const isRolled = !frame.board && `${frame.die}` !== `${shown.die}`;
  showDie(face, colour, isRolled ? 400 : 0);
  if (isRolled) sound("roll");
}

// The rest of the page

function seatCard({ name, colours, notes, isToMove }) {
  const label = made("span", "", made("bdi", "", name), made("span", "faint", notes));
  const card = made("li", `c${colours[0]}`, ...colours.map(icon), label);
  if (isToMove) card.setAttribute("aria-current", "true");
  return card;
}

function resultRow([place, colour, name, ...counts]) {
  const cells = [[place], [icon(colour), made("bdi", "", name)], ...counts.map((count) => [count])];
  return made("tr", "", ...cells.map((cell) => made("td", "", ...cell)));
}

function drawTimer() {
  const [left, whole] = shown.timer || [];
  const seconds = deadline ? Math.max((deadline - performance.now()) / 1000, 0) : left;
  element("fuse").hidden = !whole;
  element("seconds").textContent = whole ? `${Math.ceil(seconds)} s` : "";
  if (whole) element("fuse").firstChild.style.transform = `scaleX(${seconds / whole})`;
}

function drawOffers(frame) {
  const buttons = (offers) => offers.map((offer) => button(offer, offer.label));
  const swatch = (offer) => button(offer, icon(offer.colour), offer.label);
  const choices = ofKind(frame, "move", "roll", "ready", "rematch");
  fill("choices", choices, (offers) => offers.map(choiceButton));
  fill("colours", ofKind(frame, "colour"), (offers) => offers.map(swatch));
  fill("answers", ofKind(frame, "yes", "no"), buttons);
  fill("extras", ofKind(frame, "undo", "skip"), buttons);
  // Once shown, the hint button stays between turns, so that no other button slips under a finger.
  const hint = element("hint");
  hint.disabled = !ofKind(frame, "move")[0]?.hint;
  hint.hidden = !frame.you || Boolean(frame.result) || (hint.hidden && hint.disabled);
  if (hint.disabled) press("hint", false);
}

function press(id, isPressed) {
  element(id).setAttribute("aria-pressed", isPressed);
  if (id === "hint") element("choices").classList.toggle("hinting", isPressed);
  if (id === "sound") switchSound(isPressed);
}

// Sets the page's classes, and shows the parts that this frame has content for.
function layOut(frame) {
  const { seats = [], result } = frame;
  const own = seats.find(({ name }) => name === frame.you);
  const looks = {
    playing: frame.placing,
    over: result,
    "to-move": isOwnTurn(frame),
    [`c${own?.colours[0]}`]: own,
  };
  document.body.className = Object.keys(looks).filter((look) => looks[look]).join(" ");
  element("seats").style.setProperty("--across", seats.length > 4 ? 3 : seats.length);
  const parts = {
    offline: false,
    stage: frame.placing,
    whereabouts: frame.placing,
    asking: frame.question,
    headline: result,
    result,
    join: frame.mayJoin,
    chat: frame.you,
  };
  for (const [id, isShown] of Object.entries(parts)) element(id).hidden = !isShown;
}

// Scrolls to a new question, turn or result, and plays its sound.
function announceNews(frame) {
  const isNewQuestion = frame.question && !shown.question;
  const isNewResult = frame.result && !shown.result;
  const isNewTurn = isOwnTurn(frame) && !isOwnTurn(shown);
  const scrollToPart = (id) => element(id).scrollIntoView({ block: "nearest" });
  if (isNewQuestion) scrollToPart("asking");
  if (isNewResult) celebrate();
  if ((isNewResult || isNewTurn) && !isTyping()) scrollToPart("now");
  if (isNewTurn || isNewQuestion) sound("turn", 300);
}

function show(frame) {
  const { seats = [], result } = frame;
  layOut(frame);
  if (frame.placing) drawBoard(frame);
  // The rules are unfolded in the lobby and folded at the board, until the person changes that.
  const hasBoardComeOrGone = Boolean(frame.placing) !== Boolean(shown.placing);
  if (hasBoardComeOrGone || !shown.status) element("terms").open = !frame.placing;
  fill("seats", seats, (each) => each.map(seatCard));
  fill("status", frame.status);
  drawLatest(frame);
  fill("question", frame.question);
  fill("headline", result?.headline);
  fill("caveats", result?.caveats);
  fill("ranking", result?.rows ?? [], (rows) => rows.map(resultRow));
  fill("rules", frame.rules, paragraphs);
  fill("position", frame.position, paragraphs);
  fillLog("remarks", frame.remarks);
  fillLog("news", frame.news);
  drawOffers(frame);
  if (frame.refusal) element("refusal").textContent = frame.refusal;
  announceNews(frame);

  const [left, , isPaused] = frame.timer || [];
  deadline = left && !isPaused ? performance.now() + 1000 * left : null;
  shown = frame;
  drawTimer();
}

// The chat may be out of view, so a new remark stands for a while in place of the latest news.
function drawLatest(frame) {
  const [number, text] = frame.remarks?.at(-1) ?? [];
  const isNew = shown.remarks && number > (shown.remarks.at(-1)?.[0] ?? -1);
  if (isNew) remarkedAt = performance.now();
  const isFresh = text && performance.now() - remarkedAt < REMARK;
  element("latest").classList.toggle("faint", !isFresh);
  fill("latest", isFresh ? text : frame.news?.at(-1)?.[1]);
}

function showLoss() {
  element("offline").hidden = false;
  document.body.classList.add("offline");
}

// Starting up

const connection = new Connection(show, showLoss);
setInterval(drawTimer, 250);

for (const id of ["hint", "sound"]) {
  element(id).onclick = () => press(id, element(id).getAttribute("aria-pressed") !== "true");
}
element("die").onclick = () => ofKind(shown, "roll").forEach(tap);

for (const [form, field, key] of [["join", "name", "name"], ["chat", "words", "say"]]) {
  element(form).onsubmit = (event) => {
    event.preventDefault();
    element("refusal").textContent = "";
    const isSent = connection.send({ [key]: element(field).value });
    if (isSent && key === "say") element(field).value = "";
  };
}

// On a keyboard, a digit makes the move with that number.
document.addEventListener("keydown", (event) => {
  const offer = ofKind(shown, "move")[event.key - 1];
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  if (offer && !event.target.matches("input") && !isShortcut) tap(offer);
});
