// The live page. Controls send messages, and show the state that the server sends back.

const MAX_TRAIL_POSES = 3000;
const NOTICE_MS = 1500;
const PACE_WINDOW_MS = 2000;

const view = new View();
const socket = new WebSocket(`ws://${location.host}/live`);
let frame, tracks, noticeTimer, paceStart, typingSeed;

function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

function notify(text) {
  clearTimeout(noticeTimer);
  setText(byId("notice"), text[0].toUpperCase() + text.slice(1));
}

// Only what the server has changed is written, or a frame in flight would undo a click.
function showSettings(before) {
  for (const input of document.querySelectorAll("[role=switch]")) {
    const on = frame.switches[input.name];
    if (on !== before?.switches[input.name]) input.checked = on;
  }
  for (const [id, value] of Object.entries(frame.choices)) {
    if (value !== before?.choices[id]) byId(id).value = value ?? "";
  }
  if (frame.round !== before?.round && !typingSeed) byId("seed").value = frame.scene.seed;
  setText(byId("pause"), frame.switches.paused ? "Play" : "Pause");
}

function showPace(before) {
  const now = { steps: Math.max(...frame.poses.map((pose) => pose.steps)), ms: performance.now() };
  const parked = frame.poses.every((pose) => ["success", "diverged"].includes(pose.outcome));
  const idle = frame.switches.paused || frame.switches.hidden || parked;
  if (idle) setText(byId("pace"), frame.switches.paused ? "paused" : "");
  else if (!paceStart) setText(byId("pace"), "");
  if (idle || frame.round !== before?.round || frame.choices.speed !== before.choices.speed) paceStart = null;
  if (!idle) paceStart ??= now;
  if (!paceStart || now.ms - paceStart.ms < PACE_WINDOW_MS) return;
  const pace = (1000 * world.step_s * (now.steps - paceStart.steps)) / (now.ms - paceStart.ms);
  setText(byId("pace"), `${pace.toFixed(2)}× real time`);
  paceStart = now;
}

socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.refusal) {
    notify(message.refusal);
    noticeTimer = setTimeout(() => setText(byId("notice"), ""), NOTICE_MS);
    return;
  }
  const before = frame;
  frame = message;
  if (frame.round !== before?.round) tracks = frame.poses.map(() => []);
  frame.poses.forEach((pose, lane) => {
    const track = tracks[lane];
    if (track.at(-1)?.steps === pose.steps) track.pop();
    if (track.push(pose) > MAX_TRAIL_POSES) track.shift();
  });
  if (!before) {
    view.arena.drawScene(frame.scene);
    enableDragging(view.arena, () => frame.scene, send);
  }
  showSettings(before);
  showPace(before);
  view.show({ scene: frame.scene, tracks, inside: frame.inside, rival: setup.rivals[frame.choices.rival] });
};

socket.onclose = ({ reason }) => {
  document.body.classList.add("offline");
  byId("controls").inert = true;
  setText(byId("pace"), "");
  notify(reason || "The simulation has stopped. Is flynn-lidar serve still running?");
  add(byId("notice"), "button", {}, "Try again").onclick = () => location.reload();
};

socket.onopen = document.onvisibilitychange = () => send({ do: "switch", name: "hidden", on: document.hidden });

for (const input of document.querySelectorAll("[role=switch]")) {
  input.onchange = () => send({ do: "switch", name: input.name, on: input.checked });
}
for (const id of ["step", "restart", "next"]) byId(id).onclick = () => send({ do: id });
byId("pause").onclick = () => send({ do: "switch", name: "paused", on: !frame?.switches.paused });
byId("textures").onchange = ({ target }) => send({ do: "textures", value: target.value });
for (const id of ["speed", "rival"]) {
  byId(id).onchange = ({ target }) => send({ do: id, value: target.value ? Number(target.value) : null });
}

byId("seed").oninput = () => (typingSeed = true);
byId("seed").onblur = () => (typingSeed = false);
byId("seed").onchange = ({ target }) => {
  typingSeed = false;
  send({ do: "seed", text: target.value });
  target.value = frame.scene.seed; // Until the server accepts the new one.
};

if (setup.blackout_s !== null) {
  byId("blackout").append(`Blackout at ${setup.blackout_s} s`);
  byId("blackout").hidden = false;
}
