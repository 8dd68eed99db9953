// Neurons. Activity comes as bytes, where 0 and 255 are the ends of a scale that is centred on 0.

class Whiskers {
  static INNER = 34;
  static OUTER = 100;

  constructor(svg) {
    const { INNER, OUTER } = Whiskers;
    for (const r of [INNER, (INNER + OUTER) / 2, OUTER]) {
      const end = r * Math.SQRT1_2;
      add(svg, "path", { class: "ring", d: `M${-end} ${end}A${r} ${r} 0 1 1 ${end} ${end}` });
    }
    add(svg, "circle", { class: "robot lane-0", r: 20 });
    add(svg, "path", { class: "nose", d: "M0 -15L10 10L0 4L-10 10z" });
    add(svg, "text", { x: -70, y: 85 }, "left");
    add(svg, "text", { x: 70, y: 85 }, "right");
    this.cells = anatomy.whisker_bearings_rad.map((bearing) =>
      add(svg, "line", { class: "cell", y1: -INNER, transform: `rotate(${(-bearing * 180) / Math.PI})` }),
    );
  }

  draw(inside) {
    const { INNER, OUTER } = Whiskers;
    const panel = byId("whisker-panel");
    panel.classList.toggle("unused", !inside.ranges_m);
    setText(panel.querySelector(".flag"), !inside.ranges_m ? "no LiDAR" : inside.lidar_works ? "" : "LiDAR off");
    unpack(inside.whiskers).forEach((level, cell) => {
      this.cells[cell].setAttribute("y2", -INNER - ((OUTER - INNER) * level) / 255);
    });
  }
}

const MEASURES = {
  change: {
    note: "Mean change of activity in a step, on a log scale from 0.0001 to 0.1.",
    share: (value) => (Math.log10(value) + 4) / 3,
  },
  level: { note: "Mean absolute activity, on a linear scale from 0 to 1.", share: (value) => value },
};

class Classes {
  constructor(grid) {
    for (const text of ["left", "", "right"]) add(grid, "span", { class: "note" }, text);
    this.bars = anatomy.classes.flatMap((name, row) => {
      const bar = (side, size) => add(add(grid, "div", { class: `bar ${side}`, title: count(size, "neuron") }), "i");
      const left = bar("left", anatomy.class_sizes[2 * row]);
      add(grid, "span", {}, name.replaceAll("_", " ") || "no class");
      return [left, bar("right", anatomy.class_sizes[2 * row + 1])];
    });
    byId("measure").onchange = () => this.inside && this.draw(this.inside);
  }

  draw(inside) {
    this.inside = inside;
    const measure = byId("measure").value;
    const { note, share } = MEASURES[measure];
    setText(byId("measure-note"), note);
    inside[measure].forEach((value, index) => {
      this.bars[index].style.transform = `scaleX(${clamp(share(value), 0, 1)})`;
    });
  }
}

// Blue below zero and orange above, as in the legend.
const SIGNED = Array.from({ length: 256 }, (_, level) => {
  const value = level / 127.5 - 1;
  const end = value < 0 ? [86, 180, 233] : [255, 150, 70];
  return `rgb(${[34, 43, 58].map((middle, channel) => middle + Math.abs(value) * (end[channel] - middle)).join(" ")})`;
});

class Descending {
  // A block of squares for each of left, midline and right, a column apart.
  constructor(canvas) {
    this.pen = canvas.getContext("2d");
    const sizes = anatomy.descending_sizes.filter(Boolean);
    const total = sizes.reduce((sum, size) => sum + size);
    const rows = Math.ceil(Math.sqrt(total / 1.4));
    const cells = [];
    let first = 0;
    for (const size of sizes) {
      for (let cell = 0; cell < size; cell++) cells.push([first + Math.floor(cell / rows), cell % rows]);
      first += Math.ceil(size / rows) + 1;
    }
    this.cells = cells;
    this.pitch = Math.ceil(canvas.width / first);
    canvas.width = this.pitch * (first - 1);
    canvas.height = this.pitch * rows;
    canvas.title = `${count(total, "neuron")}, as the readout receives them`;
  }

  draw(inside) {
    const { pen, pitch } = this;
    const side = Math.round(0.86 * pitch);
    unpack(inside.descending).forEach((level, cell) => {
      const [column, row] = this.cells[cell];
      pen.fillStyle = SIGNED[level];
      pen.fillRect(column * pitch, row * pitch, side, side);
    });
  }
}
