// Sounds and confetti. The sounds are made here, so there is no file to fetch.

let audio = null; // null while the sound is off; a browser allows sound only after a tap

// Each tune's notes, in hertz.
const TUNES = {
  hop: [520],
  roll: [180, 240, 150, 210],
  capture: [400, 300, 200, 120],
  turn: [660, 880],
  win: [523, 659, 784, 1047, 784, 1047],
};

function switchSound(isOn) {
  audio?.close();
  audio = isOn ? new AudioContext() : null;
}

function sound(tune, delay = 0) {
  if (!audio) return;
  if (audio.state !== "running") audio.resume(); // locking a phone suspends its audio
  const beat = tune === "win" || tune === "turn" ? 0.14 : 0.06; // seconds
  TUNES[tune].forEach((frequency, note) => {
    const start = audio.currentTime + delay / 1000 + note * beat;
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.25, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 1.6 * beat);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 1.6 * beat);
  });
}

function celebrate() {
  sound("win");
  if (wantsCalm()) return;
  for (let count = 0; count < 90; count++) {
    const scrap = element("confetti").appendChild(document.createElement("i"));
    scrap.className = `c${count % 6}`;
    scrap.style.left = `${100 * Math.random()}%`;
    const drift = `translate(${30 * Math.random() - 15}vw, 110vh)`;
    const spin = `rotate3d(1, 1, 0.4, ${1440 * Math.random()}deg)`;
    const fall = { transform: ["none", `${drift} ${spin}`] };
    const timing = { duration: 2200 + 1800 * Math.random(), delay: 1500 * Math.random() };
    scrap.animate(fall, timing).onfinish = () => scrap.remove();
  }
}

