// Keeps a WebSocket to the laptop. A locked phone loses it without being told, so silence counts as
// loss. Each frame holds the whole state, so a new connection has nothing to catch up on.

const SILENCE = 3500; // milliseconds; the laptop sends a frame each second
const RETRY = 700;
const SIGN_OF_LIFE = 1500;

class Connection {
  // `onFrame` is given each frame, and `onLoss` is called for each connection that fails.
  constructor(onFrame, onLoss) {
    this.onFrame = onFrame;
    this.onLoss = onLoss;
    this.seat = remembered(location.pathname) ?? ""; // the secret of this phone's seat
    document.addEventListener("visibilitychange", () => document.hidden || this.open());
    this.open();
  }

  send(message) {
    if (this.socket.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify(message));
    this.lastSent = performance.now();
    return true;
  }

  open() {
    if (this.socket) {
      this.socket.onclose = this.socket.onmessage = null;
      this.socket.close();
    }
    this.socket = new WebSocket(`ws://${location.host}${location.pathname}`);
    this.socket.onopen = () => this.send({ language: document.documentElement.lang, seat: this.seat });
    this.socket.onmessage = (message) => this.receive(JSON.parse(message.data));
    this.socket.onclose = () => this.giveUpIn(RETRY);
    this.giveUpIn(SILENCE);
  }

  receive(frame) {
    this.giveUpIn(SILENCE);
    if (performance.now() - this.lastSent > SIGN_OF_LIFE) this.send({});
    if (frame.seat && frame.seat !== this.seat) remember(location.pathname, (this.seat = frame.seat));
    this.onFrame(frame);
  }

  giveUpIn(milliseconds) {
    clearTimeout(this.patience);
    this.patience = setTimeout(() => {
      this.onLoss();
      this.open();
    }, milliseconds);
  }
}

// A browser that blocks cookies refuses the storage too. The seat then lasts until a reload.
function remembered(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function remember(key, value) {
  try {
    localStorage.setItem(key, value);
  } catch {}
}

