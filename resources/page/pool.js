// The game: the student picks the queries, and is then compared with greedy and the optimal tree.

const { board, rivals } = DATA;
const view = new BoardView(board, ask);
const noun = board.plot ? "point" : "query";
// An address that ends in #target=7 hides the labeling with that number.
const named = Number(/target=(\d+)/.exec(location.hash)?.[1]);
let target = named < board.labelings.length ? named : DATA.target;
let againstAdversary = location.hash.includes("adversary");
let position;

const opponent = () => (againstAdversary ? adversary : hiddenOpponent(board.labelings[target]));

function start() {
  position = new Position(board);
  byId("hidden").setAttribute("aria-pressed", !againstAdversary);
  byId("adversary").setAttribute("aria-pressed", againstAdversary);
  byId("new").hidden = againstAdversary;
  byId("task").textContent = againstAdversary
    ? "The adversary gives whichever answer leaves the most labelings. Corner it with as few questions as you can."
    : `A hidden ${board.hidden} decides every answer. Find all ${board.rows.length} labels with as few questions as you can.`;
  byId("status").textContent = `Pick a ${noun} to ask about: tap it, or use the arrow keys and Enter.`;
  show();
}

function ask(point) {
  const before = position;
  position = before.answer(point, opponent()(before, point));
  const split = (asked) => `${before.amount(asked, false)} to ${before.amount(asked, true)}`;
  const best = before.evenest;
  const remark = best.includes(point)
    ? `Your split, ${split(point)}, was as even as any.`
    : `Your split was ${split(point)}; ${board.names[best[0]]} had ${split(best[0])}.`;
  byId("status").textContent = `${lastAnswer(position)} ${remark}`;
  show(true);
  if (position.left.length === 1) byId("result").focus();
}

function show(grown = false) {
  const count = position.left.length;
  const done = count === 1;
  view.show(position, { hints: byId("hints").checked, line: done ? position.left[0] : null });
  byId("left").textContent = number(count);
  byId("left-unit").textContent = done ? "labeling left" : "labelings left";
  byId("asked").textContent = position.depth;
  byId("inferred").textContent = position.inferred;
  byId("meter").style.width = `${100 - (100 * Math.log(count)) / Math.log(board.labelings.length)}%`;
  for (const id of ["result", "whose", "whole"]) byId(id).hidden = !done;
  byId("labelings-card").hidden = done;
  showTree(byId("tree"), position, null, grown);
  if (done) showResult();
  else showLabelings(byId("labelings"), position);
}

function showResult() {
  const ends = rivals.map((rival) => followTree(board, rival.points, opponent()));
  const runs = [{ title: "You", end: position }, ...rivals.map((rival, i) => ({ ...rival, end: ends[i] }))];
  const longest = Math.max(...runs.map((run) => run.end.depth));
  const lead = ends[0].depth - position.depth;
  const standing = lead > 0 ? `${lead} fewer than` : lead < 0 ? `${-lead} more than` : "as many as";
  byId("verdict").textContent = `Found with ${counted(position.depth, "question")}, ${standing} greedy`;
  const heads = ["", "Questions in this round", "Over all targets"].map((text) => html("th", { scope: "col" }, text));
  const row = ({ title, end, mean, worst }) => {
    const bar = html("span", { class: "bar", style: `width: ${(80 * end.depth) / longest}%` });
    const overall = mean ? `${mean}, worst ${worst}` : "";
    return html("tr", {}, html("th", { scope: "row" }, title), html("td", {}, bar, html("b", {}, end.depth)), html("td", { class: "muted" }, overall));
  };
  byId("scores").replaceChildren(html("tr", {}, heads), ...runs.map(row));
  const even = position.course.slice(1).filter((at) => at.before.evenest.includes(at.last.point));
  byId("lesson").textContent =
    `${even.length} of your ${counted(position.depth, "split")} ${even.length === 1 ? "was" : "were"} as even as could be, which is greedy's rule. ` +
    `Q is the mean number of questions. One round can favour anyone: ${DATA.proven ? "the optimal tree" : "a tree"} is best only on average.`;
  const titles = ["You", "Greedy", DATA.proven ? "Optimal" : "Best found"];
  const buttons = runs.map(({ end }, place) => {
    const button = html("button", { type: "button", "aria-pressed": !place }, titles[place]);
    button.onclick = () => {
      for (const other of buttons) other.setAttribute("aria-pressed", other === button);
      showTree(byId("tree"), end);
      view.show(end, { line: end.left[0] });
    };
    return button;
  });
  byId("whose").replaceChildren(...buttons);
}

function newRound(adversarial) {
  againstAdversary = adversarial;
  target = drawTarget(board);
  start();
}

byId("hidden").textContent = `Hidden ${board.hidden}`;
byId("hidden").onclick = () => againstAdversary && newRound(false);
byId("adversary").onclick = () => againstAdversary || newRound(true);
byId("new").onclick = () => newRound(false);
byId("again").onclick = start;
byId("hints").onchange = () => show();
byId("credit").textContent = DATA.credit;
byId("whole-trees").innerHTML = DATA.wholeTrees;
byId("board").append(view.element);
start();
