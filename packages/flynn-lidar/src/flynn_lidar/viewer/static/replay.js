// The replay page: saved frames, played by the clock.

const FRAME_MS = 1000 * world.step_s * setup.steps_per_frame;
const REST_FRAMES = 1500 / FRAME_MS;

const view = new View();
const [episodeMenu, rivalMenu, slider] = ["episode", "rival", "time"].map(byId);
let saved, position, playing, lastTick;

const rivalIndex = () => (rivalMenu.value ? Number(rivalMenu.value) : null);
const lanes = () => (rivalIndex() === null ? [saved[0]] : [saved[0], saved[rivalIndex() + 1]]);

// The position counts frames, and runs past the last one while the end stays in view.
function seek(to) {
  position = to;
  const tracks = lanes();
  slider.max = Math.max(...tracks.map((track) => track.length)) - 1;
  slider.value = Math.floor(position);
  const past = tracks.map((track) => track.slice(0, slider.valueAsNumber + 1));
  slider.setAttribute("aria-valuetext", seconds(Math.max(...past.map((track) => track.at(-1).pose.steps))));
  view.show({
    scene: setup.episodes[episodeMenu.selectedIndex].scene,
    tracks: past.map((track) => track.map((frame) => frame.pose)),
    inside: past[0].at(-1).inside,
    rival: setup.rivals[rivalIndex()],
  });
}

function openEpisode(index) {
  episodeMenu.selectedIndex = index % setup.episodes.length;
  saved = readData(`tracks-${episodeMenu.selectedIndex}`);
  seek(0);
}

function play(on) {
  playing = on;
  setText(byId("pause"), on ? "Pause" : "Play");
}

function tick(now) {
  requestAnimationFrame(tick);
  // A hidden tab gets no ticks, and should come back where it was.
  const elapsed = Math.min(now - (lastTick ?? now), 250);
  lastTick = now;
  if (!playing) return;
  const next = position + (elapsed * byId("speed").value) / FRAME_MS;
  if (next > Number(slider.max) + REST_FRAMES) openEpisode(episodeMenu.selectedIndex + 1);
  else if (Math.floor(next) > Math.floor(position)) seek(next);
  else position = next;
}

function holdAt(frame) {
  play(false);
  seek(frame);
}

for (const { scene, end } of setup.episodes) add(episodeMenu, "option", {}, `seed ${scene.seed}: ${progress(end)}`);
setText(byId("pace"), `condition: ${setup.condition}`);
byId("race").hidden = !setup.rivals.length;
if (setup.rivals.length) rivalMenu.value = 0;
byId("pause").onclick = () => play(!playing);
byId("step").onclick = () => holdAt(slider.valueAsNumber + 1);
byId("restart").onclick = () => seek(0);
byId("next").onclick = () => openEpisode(episodeMenu.selectedIndex + 1);
slider.oninput = () => holdAt(slider.valueAsNumber);
episodeMenu.onchange = () => openEpisode(episodeMenu.selectedIndex);
rivalMenu.onchange = () => seek(slider.valueAsNumber);

openEpisode(0);
play(!matchMedia("(prefers-reduced-motion: reduce)").matches);
requestAnimationFrame(tick);
