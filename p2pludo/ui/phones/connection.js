// Keeps a WebSocket to the laptop. A locked phone loses it without being told, so silence counts as
// loss. Each frame holds the whole state, so a new connection has nothing to catch up on.

// In milliseconds:
const SILENCE = 3500; // without a frame, until the connection counts as lost; one comes each second
const RETRY = 700; // from a closed connection to the next attempt
const SIGN_OF_LIFE = 1500; // until an idle phone sends `{}`, as the laptop hangs up on a silent one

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
    const language = document.documentElement.lang;
    this.socket.onopen = () => this.send({ language, seat: this.seat });
    this.socket.onmessage = (message) => this.receive(JSON.parse(message.data));
    this.socket.onclose = () => this.reconnectIn(RETRY);
    this.reconnectIn(SILENCE);
  }

  receive(frame) {
    this.reconnectIn(SILENCE);
    if (performance.now() - this.lastSent > SIGN_OF_LIFE) this.send({});
    if (frame.seat && frame.seat !== this.seat) {
      this.seat = frame.seat;
      remember(location.pathname, this.seat);
    }
    this.onFrame(frame);
  }

  reconnectIn(milliseconds) {
    clearTimeout(this.reconnectTimer);
    this.reconnectTimer = setTimeout(() => {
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

