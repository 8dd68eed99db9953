// The page's scripts are joined into one module, in the order that page.py gives.

const byId = (id) => document.getElementById(id);
const readData = (id) => JSON.parse(byId(id).textContent);
const unpack = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

const setup = readData("setup");
const { world, anatomy } = setup;

function setAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
}

// Leaves equal text alone, which spares the layout and screen readers.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// A new last child, in its parent's namespace (HTML or SVG).
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  setAttributes(element, attributes);
  element.textContent = text;
  return parent.appendChild(element);
}

// Each control with a data-key is clicked by that key, unless the focused one has a use for it.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const busy = event.key === " " ? "button, select, [type=checkbox], #seed" : "#seed";
  if (event.target.matches(busy)) return;
  const controls = [...document.querySelectorAll("[data-key]")];
  const control = controls.find((each) => each.dataset.key === event.key.toLowerCase());
  if (!control) return;
  event.preventDefault();
  control.click();
});
