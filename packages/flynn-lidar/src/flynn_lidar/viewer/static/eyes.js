// Each eye's camera picture, and its brightness at the retina's columns.

const GREYS = Array.from({ length: 256 }, (_, level) => `rgb(${level} ${level} ${level})`);

// The least distance between unequal values: a lattice's spacing.
function spacing(values) {
  const sorted = [...new Set(values)].sort((a, b) => a - b);
  return Math.min(1, ...sorted.slice(1).map((value, index) => value - sorted[index]));
}

function hexagons(eye, size) {
  const columns = anatomy.column_eyes.flatMap((its, column) => (its === eye ? [column] : []));
  const [dx, dy] = [0, 1].map((axis) => spacing(columns.map((column) => anatomy.column_places[column][axis])));
  const scale = size / 2 / (1 + Math.max((2 * dx) / 3, dy));
  const corners = [[2, 0], [1, 1], [-1, 1], [-2, 0], [-1, -1], [1, -1]];
  return columns.map((column) => {
    const [right, up] = anatomy.column_places[column];
    const shape = new Path2D();
    for (const [across, down] of corners) {
      shape.lineTo(size / 2 + scale * (right + (0.9 * across * dx) / 3), size / 2 + scale * (0.9 * down * dy - up));
    }
    return { column, shape };
  });
}

class Eye {
  constructor(panel, index) {
    this.panel = panel;
    this.index = index;
    this.camera = panel.querySelector(".camera").getContext("2d");
    this.retina = panel.querySelector(".retina").getContext("2d");
    if (!anatomy) return;
    this.cells = hexagons(index, this.retina.canvas.width);
    setText(this.retina.canvas.nextElementSibling, `Retina, ${count(this.cells.length, "column")}`);
  }

  // The picture holds both eyes side by side.
  draw(inside, picture) {
    this.panel.classList.toggle("unused", !picture);
    const flag = !picture ? "not used" : inside.eyes_work[this.index] ? "" : "off";
    setText(this.panel.querySelector(".flag"), flag);
    if (picture) this.camera.drawImage(picture, -this.index * picture.height, 0);
    if (!anatomy) return;
    const levels = unpack(inside.retina);
    this.retina.reset();
    for (const { column, shape } of this.cells) {
      this.retina.fillStyle = GREYS[levels[column]];
      this.retina.fill(shape);
    }
  }
}
