// The pool, with a button for each point. It is built once and then updated, so the focus stays.

const MOST_TABLE_ROWS = 40;

const signMark = (positive, arm) =>
  svg("path", { class: "sign", d: `M${-arm} 0H${arm}${positive ? `M0 ${-arm}V${arm}` : ""}` });

/** Both sides of a labeling's line. Python gives the transform that puts them in place. */
function lineShape(transform) {
  const half = (x, name) => svg("rect", { class: `side ${name}`, x, y: -2000, width: 2000, height: 4000 });
  const line = svg("path", { class: "line", d: "M0 -2000V2000" });
  return transform && svg("g", { transform }, half(-2000, "negative"), half(0, "positive"), line);
}

class BoardView {
  /** `ask` is called with an open point that the student has picked. */
  constructor(board, ask) {
    Object.assign(this, { board, ask, focused: 0 });
    this.peek = html("p", { class: "peek muted" });
    this.element = html("div", {}, board.plot ? this.buildPlot() : this.buildTable(), this.peek);
    this.buttons.forEach((button, point) => {
      button.dataset.row = board.rows[point];
      button.onkeydown = (event) => this.onKey(event, point);
      button.onfocus = () => this.describe((this.focused = point));
      button.onpointerenter = () => this.describe(point);
      button.onpointerleave = button.onblur = () => this.describe(null);
      button.onclick = () => this.pick(point);
    });
  }

  buildPlot() {
    const { size, places, radius, circle, axis, crowded, caption } = this.board.plot;
    const at = ([x, y]) => `translate(${x} ${y})`;
    this.lineLayer = svg("g");
    this.buttons = places.map((place) => svg("g", { role: "button", transform: at(place) }));
    // A finger needs more room than a mark has. These lie below all the marks.
    const reaches = places.map((place, point) => {
      const reach = svg("circle", { class: "reach", transform: at(place), r: radius + 9 });
      reach.onclick = () => this.pick(point);
      return reach;
    });
    const plot = svg(
      "svg",
      { class: "plot", viewBox: `0 0 ${size.join(" ")}`, role: "group", "aria-label": "The points" },
      this.lineLayer,
      circle && svg("circle", { class: "guide", cx: circle[0], cy: circle[1], r: circle[2] }),
      axis && svg("path", { class: "guide", d: `M0 ${size[1] / 2}H${size[0]}` }),
      reaches,
      this.buttons,
    );
    const entry = (kind, text) => html("span", {}, html("i", { class: kind }), text);
    const key = html(
      "p",
      { class: "key muted" },
      [false, true].map((side) => entry(sideName(side), className(this.board, side))),
      html("span", {}, html("i", { class: "inferred negative" }), html("i", { class: "inferred positive" }), "inferred"),
      entry("open", "open"),
      caption && html("span", {}, caption),
    );
    return [plot, key, crowded && this.buildList()];
  }

  /** Where points crowd, a list reaches each of them. */
  buildList() {
    this.list = html("select", { "aria-label": "A point to ask about" });
    const button = html("button", { type: "button" }, "Ask");
    button.onclick = () => this.list.value && this.pick(Number(this.list.value));
    return html("p", { class: "controls" }, this.list, button);
  }

  buildTable() {
    const { labels, rows, hypotheses } = this.board;
    this.buttons = labels.map((label, point) => html("button", { type: "button" }, label || rows[point]));
    this.body = html("tbody");
    const heads = this.buttons.map((button) => html("th", { scope: "col" }, button));
    const head = html("thead", {}, html("tr", {}, html("td"), heads));
    const note = `A column for each query, and a row for each ${hypotheses ? "hypothesis" : "labeling"}.`;
    const table = html("table", { class: "matrix" }, head, this.body);
    return [html("div", { class: "scrolled" }, table), html("p", { class: "key muted" }, note)];
  }

  /** `line` is the place of a labeling whose line shows, and `marked` lists points to highlight. */
  show(position, { query = null, marked = [], line = null, hints = false } = {}) {
    Object.assign(this, { position, hints });
    const { board, buttons } = this;
    buttons.forEach((button, point) => {
      const label = position.label(point);
      const source = position.said.has(point) ? "asked" : label === null ? "open" : "inferred";
      const known = label === null ? "open" : `${className(board, label)}, ${source}`;
      const kinds = [source, label !== null && sideName(label), point === query && "query"];
      button.setAttribute("class", ["point", ...kinds, marked.includes(point) && "marked"].filter(Boolean).join(" "));
      button.setAttribute("aria-label", `${pointTitle(board, point)}: ${known}`);
      button.setAttribute("aria-disabled", !position.isOpen(point));
      button.setAttribute("tabindex", point === this.focused ? 0 : -1);
      if (board.plot) button.replaceChildren(...this.mark(point, label).filter(Boolean));
    });
    if (board.plot) this.lineLayer.replaceChildren(lineShape(board.plot.lines[line]) || "");
    else this.fillTable();
    const option = (point) => html("option", { value: point }, board.names[point]);
    this.list?.replaceChildren(...position.open.map(option));
    this.describe(null);
  }

  mark(point, label) {
    const { radius } = this.board.plot;
    const text = String(this.board.rows[point]);
    const { masses } = this.position.splits[point];
    const share = (100 * masses[1]) / (masses[0] + masses[1] || 1);
    const arc = (name, dashes) =>
      svg("circle", { class: `arc ${name}`, r: radius, pathLength: 100, "stroke-dasharray": dashes });
    const hinted = this.hints && this.position.isOpen(point);
    const corner = { class: "corner", transform: `translate(${0.85 * radius} ${-0.85 * radius})` };
    return [
      svg("circle", { class: "ring", r: radius + 4.5 }),
      svg("circle", { class: "disc", r: radius }),
      hinted && arc("negative", "100 0"),
      hinted && arc("positive", `${share} 100`),
      svg("text", { "font-size": Math.min(13, 1.3 * radius, (2.6 * radius) / text.length) }, text),
      label !== null && svg("g", corner, svg("circle", { r: 0.44 * radius }), signMark(label, 0.25 * radius)),
    ];
  }

  fillTable() {
    const { board, position } = this;
    const all = board.labelings.map((_, place) => place);
    const listed = all.length <= MOST_TABLE_ROWS ? all : position.left;
    const cell = (says) => html("td", { class: says === "1" ? "yes" : "no" }, sign(says === "1"));
    const row = (place) => {
      const mass = !board.uniform && html("small", {}, ` ${percent(board.masses[place])}`);
      const head = html("th", { scope: "row" }, board.hypotheses?.[place] ?? place, mass);
      const kind = position.left.includes(place) ? "" : "out";
      return html("tr", { class: kind }, head, [...board.labelings[place]].map(cell));
    };
    const more = listed.length - MOST_TABLE_ROWS;
    const rest = more > 0 ? html("tr", {}, html("th", {}, `and ${number(more)} more`)) : "";
    this.body.replaceChildren(...listed.slice(0, MOST_TABLE_ROWS).map(row), rest);
  }

  describe(point) {
    const { board, position } = this;
    const leaves = (side) => `${sign(side)} leaves ${position.amount(point, side)}`;
    const split = point !== null && this.hints && position.isOpen(point) && `${leaves(false)}, ${leaves(true)}`;
    const parts = point === null ? [] : [split, board.items[point]].filter(Boolean);
    this.peek.textContent = parts.length ? [pointTitle(board, point), ...parts].join(" · ") : "";
  }

  pick(point) {
    this.focused = point;
    if (this.position.isOpen(point)) this.ask(point);
  }

  /** The arrows go through the open points in the order of their numbers. */
  onKey(event, point) {
    const open = this.position.open;
    const next = open.find((other) => other > point) ?? open[0];
    const previous = open.findLast((other) => other < point) ?? open.at(-1);
    const moves = { ArrowRight: next, ArrowDown: next, ArrowLeft: previous, ArrowUp: previous };
    const target = { ...moves, Home: open[0], End: open.at(-1) }[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter" || event.key === " ") {
      event.preventDefault();
      this.pick(point);
    } else if (target !== undefined) {
      event.preventDefault();
      this.buttons[point].setAttribute("tabindex", -1);
      this.buttons[target].setAttribute("tabindex", 0);
      this.buttons[target].focus();
    }
  }
}
