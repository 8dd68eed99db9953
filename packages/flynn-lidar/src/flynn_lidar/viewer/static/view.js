// All the drawing, for the live page and for a replay.

const OUTCOMES = {
  success: "reached the goal",
  stall: "stuck",
  timeout: `past ${world.max_steps * world.step_s} s`,
  diverged: "physics diverged",
};

const seconds = (steps) => `${(steps * world.step_s).toFixed(2)} s`;
const progress = (pose) => [OUTCOMES[pose.outcome], seconds(pose.steps), count(pose.contacts, "contact")].filter(Boolean).join(" · ");

function drawGauge(id, share, text) {
  byId(id).querySelector("i").style.transform = `scaleX(${clamp(share, -1, 1)})`;
  setText(byId(id).lastElementChild, text);
}

class View {
  constructor() {
    setText(byId("driver"), setup.driver.description);
    setup.rivals.forEach((rival, index) => {
      const named = rival.description.startsWith(rival.name);
      add(byId("rival"), "option", { value: index }, named ? rival.description : `${rival.name}: ${rival.description}`);
    });
    for (const speed of setup.speeds) add(byId("speed"), "option", { value: speed }, `${speed}×`);
    byId("speed").value = 1;
    this.arena = new Arena(byId("arena"));
    this.eyes = [new Eye(byId("left-eye"), 0), new Eye(byId("right-eye"), 1)];
    this.scores = [0, 1].map((lane) => {
      const row = add(byId("scores"), "p", { class: `score lane-${lane}`, hidden: "" });
      return { row, name: add(row, "b"), state: add(row, "span"), about: add(row, "small", { class: "note" }) };
    });
    this.neurons = [];
    if (anatomy) {
      this.neurons = [new Whiskers(byId("whiskers")), new Classes(byId("classes")), new Descending(byId("descending"))];
    } else {
      for (const element of document.querySelectorAll(".neurons")) element.hidden = true;
      byId("no-neurons").hidden = false;
      setText(byId("output-title"), "Command");
    }
  }

  // Draws {scene, tracks, inside, rival} soon. If several come meanwhile, only the last is drawn.
  async show(state) {
    this.waiting = state;
    if (this.busy) return;
    this.busy = true;
    while (this.waiting) {
      await new Promise(requestAnimationFrame);
      const next = this.waiting;
      this.waiting = null;
      const jpeg = next.inside.picture;
      const picture = jpeg && (await createImageBitmap(new Blob([unpack(jpeg)], { type: "image/jpeg" })));
      this.draw(next, picture);
      picture?.close();
    }
    this.busy = false;
  }

  draw({ scene, tracks, inside, rival }, picture) {
    this.arena.drawScene(scene);
    this.arena.drawTracks(tracks);
    this.arena.drawScan(tracks[0].at(-1), inside);
    for (const eye of this.eyes) eye.draw(inside, picture);
    for (const panel of this.neurons) panel.draw(inside);
    const [throttle, turn] = inside.command;
    drawGauge("throttle", throttle, throttle.toFixed(2));
    drawGauge("turn", -turn, `${Math.abs((turn * 180) / Math.PI).toFixed(0)}° ${turn > 0 ? "left" : "right"}`);
    [setup.driver, rival].forEach((driver, lane) => {
      const { row, name, state, about } = this.scores[lane];
      row.hidden = !driver;
      if (!driver) return;
      const pose = tracks[lane].at(-1);
      setText(name, driver.name);
      setText(state, progress(pose));
      state.className = pose.outcome ?? "";
      // The header describes the driver.
      setText(about, lane ? driver.description : "");
    });
  }
}
