// Moving the goal and the obstacles, by pointer or by keys. The server decides where they may go.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const KEY_STEP_M = 0.25;

function makeMovable(element, label, place, move) {
  setAttributes(element, { role: "application", "aria-label": `${label}: the arrow keys move it` });
  const pointed = (event) => {
    const toArena = element.ownerSVGElement.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toArena);
    return [x, -y];
  };
  let offset;
  element.onpointerdown = (event) => {
    if (event.button) return;
    const start = pointed(event);
    offset = place().map((value, axis) => value - start[axis]);
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = (event) => {
    if (element.hasPointerCapture(event.pointerId)) move(...pointed(event).map((value, axis) => value + offset[axis]));
  };
  // A finger scrolls the page everywhere but here. Browsers ignore touch-action inside an SVG.
  element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  element.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    move(...place().map((value, axis) => value + arrow[axis] * (event.shiftKey ? 1 : KEY_STEP_M)));
  });
}

function enableDragging({ goal, obstacles }, scene, send) {
  goal.setAttribute("tabindex", 0);
  makeMovable(goal, "Goal", () => scene().goal, (x_m, y_m) => send({ do: "goal", x_m, y_m }));
  obstacles.forEach((obstacle, index) => {
    const place = () => scene().obstacles[index];
    makeMovable(obstacle, `Obstacle ${index + 1}`, place, (x_m, y_m) => send({ do: "obstacle", index, x_m, y_m }));
    // The obstacles share one tab stop.
    obstacle.setAttribute("tabindex", index ? -1 : 0);
    obstacle.onfocus = () => {
      for (const other of obstacles) other.setAttribute("tabindex", other === obstacle ? 0 : -1);
    };
    obstacle.addEventListener("keydown", (event) => {
      const turn = { "[": -1, "]": 1 }[event.key];
      if (turn) obstacles.at((index + turn) % obstacles.length).focus();
    });
  });
}
