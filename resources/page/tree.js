// The tree of a run: each query with the answer that came, and the one that did not.

const LEVEL = 54;
const NODE = 26;
const textWidth = (text) => 7.4 * [...text].length;

/** A node shows its query, if it has one, and what is left. */
function treeNode(x, y, query, amount, kind) {
  const badge = query ? Math.max(NODE - 4, textWidth(query) + 10) : 0;
  const width = badge + textWidth(amount) + 18;
  const left = -width / 2;
  const pill = (name, from, wide, high) =>
    svg("rect", { class: name, x: from, y: -high / 2, width: wide, height: high, rx: high / 2 });
  const shape = svg(
    "g",
    { class: `node ${kind}`, transform: `translate(${x} ${y})` },
    pill("body", left, width, NODE),
    query && pill("badge", left + 2, badge, NODE - 4),
    query && svg("text", { class: "name", x: left + 2 + badge / 2 }, query),
    svg("text", { x: badge / 2 }, amount),
  );
  return { shape, x, y, width };
}

function treeEdge(from, to, positive, share, taken) {
  const [top, bottom] = [from.y + NODE / 2, to.y - NODE / 2];
  const middle = (top + bottom) / 2;
  const d = `M${from.x} ${top}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${bottom}`;
  const at = { class: "corner", transform: `translate(${(from.x + to.x) / 2} ${middle})` };
  return svg(
    "g",
    { class: `edge ${sideName(positive)} ${taken ? "taken" : ""}` },
    svg("path", { class: "curve", d, "stroke-width": Math.max(1.5, 7 * Math.sqrt(share)) }),
    svg("g", at, svg("circle", { r: 6.5 }), signMark(positive, 3)),
  );
}

/** `query` is the point that is asked next, or null. If `grown`, the last level fades in. */
function showTree(container, position, query = null, grown = false) {
  const { board } = position;
  const course = position.course;
  const name = (point) => (point === null ? "" : board.labels[point] || String(board.rows[point]));
  const asks = (level) => course[level + 1]?.last.point ?? query;
  const amount = (at) => (board.uniform || !at.left.length ? number(at.left.length) : percent(at.mass));
  const direction = (positive) => (positive === board.positiveFirst ? -1 : 1);
  // A long run leans less with each answer, so that it stays on a phone's screen.
  let lean = 0;
  const leans = course.slice(1).map((at) => (lean += direction(at.last.positive)));
  const shift = Math.min(42, 150 / (Math.max(0, ...leans) - Math.min(0, ...leans) || 1));
  const node = (level, x) => {
    const at = course[level];
    const ending = { 0: "empty", 1: "leaf" }[at.left.length] ?? "current";
    const text = at.left.length === 1 ? `✓ ${amount(at)}` : amount(at);
    return treeNode(x, level * LEVEL, name(asks(level)), text, at === position ? ending : "");
  };
  const nodes = [node(0, 0)];
  const levels = [svg("g", {}, nodes[0].shape)];
  for (let level = 0, above = nodes[0]; level < course.length && asks(level) !== null; level++) {
    const [at, point, said] = [course[level], asks(level), course[level + 1]?.last.positive];
    const taken = said === undefined ? null : node(level + 1, above.x + shift * direction(said));
    const shapes = [false, true].flatMap((side) => {
      const text = at.amount(point, side);
      const clear = taken ? taken.width / 2 + textWidth(text) / 2 + 21 - shift : 0;
      const x = above.x + direction(side) * Math.max(46, clear);
      const child = side === said ? taken : treeNode(x, above.y + LEVEL, "", text, "stub");
      nodes.push(child);
      return [treeEdge(above, child, side, at.splits[point].masses[+side], side === said), child.shape];
    });
    levels.unshift(svg("g", { class: grown && level >= position.depth - 1 ? "grown" : "" }, shapes));
    above = taken;
  }
  const left = Math.min(...nodes.map(({ x, width }) => x - width / 2)) - 6;
  const width = Math.max(...nodes.map(({ x, width }) => x + width / 2)) + 6 - left;
  const height = Math.max(...nodes.map(({ y }) => y)) + NODE + 8;
  const told = course.slice(1).map(lastAnswer).join(" ") || "No answer yet.";
  const frame = { class: "tree", width, height, viewBox: `${left} ${-NODE / 2 - 4} ${width} ${height}` };
  const drawing = svg("svg", { ...frame, role: "img", "aria-label": told }, levels);
  const scroller = html("div", { class: "scrolled run", tabindex: 0 }, drawing);
  const key = `Each node shows its query, and the ${board.uniform ? "labelings" : "mass"} left.`;
  container.replaceChildren(scroller, html("p", { class: "key muted" }, key));
  scroller.scrollTop = scroller.scrollHeight;
}
