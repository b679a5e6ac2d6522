// Small helpers. Texts reach the document only as text nodes. The exception is the stills, which
// are markup that Python has escaped.

const DATA = JSON.parse(document.getElementById("data").textContent);

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sideName = (positive) => (positive ? "positive" : "negative");
const sign = (positive) => (positive ? "+" : "−");

function percent(share) {
  if (share > 0 && share < 1e-5) return "<0.001%";
  const rounded = Number((100 * share).toPrecision(3));
  return rounded === 100 && share < 1 - 1e-9 ? ">99.9%" : `${rounded}%`;
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

byId("theme").onclick = () => {
  const root = document.documentElement;
  root.className = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
};
