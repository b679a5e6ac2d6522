// A lesson: each step shows its own state, from which the student may play on.

const { boards, steps } = DATA;
const views = boards.map((board) => new BoardView(board, ask));
let index;
let position;

function go(wanted) {
  index = Math.min(steps.length - 1, Math.max(0, wanted));
  const step = steps[index];
  if (location.hash !== `#${index + 1}`) location.replace(`#${index + 1}`);
  byId("place").textContent = `Step ${index + 1} of ${steps.length}`;
  byId("meter").style.width = `${(100 * (index + 1)) / steps.length}%`;
  byId("text").textContent = step.text;
  byId("text").className = step.voice;
  byId("formula").textContent = step.formula;
  byId("credit").textContent = step.credit;
  byId("next").textContent = step.voice === "ask" ? "Reveal" : "Next";
  byId("back").setAttribute("aria-disabled", index === 0);
  byId("next").setAttribute("aria-disabled", index === steps.length - 1);
  byId("reset").hidden = true;
  if (step.game) {
    const { board, answers } = step.game;
    position = answers.reduce((at, answer) => at.answer(...answer), new Position(boards[board]));
    if (byId("board").firstChild !== views[board].element) byId("board").replaceChildren(views[board].element);
    views[board].show(position, { ...step.game, hints: step.view === "scores" });
    byId("status").textContent = tally();
  } else {
    byId("board").innerHTML = step.still;
    byId("status").textContent = step.status;
  }
  showSide(step.side === undefined ? step.view : null, step.game?.query);
}

function tally() {
  const left = `${counted(position.left.length, "labeling")} left`;
  const invitation = position.open.length ? ` Pick a ${position.board.plot ? "point" : "query"} to try it yourself.` : "";
  return `${left}, ${position.depth} asked, ${position.inferred} inferred.${invitation}`;
}

/** `live` is "tree" or "labelings", or null for the step's still. */
function showSide(live, query, grown = false) {
  const step = steps[index];
  const heading = { tree: "Query tree", labelings: "Labelings left" }[live] ?? step.heading;
  byId("side-heading").textContent = heading;
  byId("side-card").hidden = !heading;
  byId("columns").classList.toggle("alone", !heading);
  if (live === "tree") showTree(byId("side"), position, query, grown);
  else if (live) showLabelings(byId("side"), position);
  else byId("side").innerHTML = step.side;
  byId("side").querySelector(".run")?.scrollTo(0, 1e6);
}

function ask(point) {
  const { game, view } = steps[index];
  const opponent = game.target ? hiddenOpponent(game.target) : adversary;
  position = position.answer(point, opponent(position, point));
  views[game.board].show(position, { line: game.line, hints: view === "scores" });
  const who = game.target ? "" : " The adversary answers, so as to leave the most.";
  byId("status").textContent = lastAnswer(position) + who;
  byId("reset").hidden = false;
  showSide(view === "labelings" ? view : "tree", null, true);
}

const stepOfAddress = () => (Number.parseInt(location.hash.slice(1), 10) || 1) - 1;

byId("back").onclick = () => go(index - 1);
byId("next").onclick = () => go(index + 1);
byId("reset").onclick = () => {
  go(index);
  byId("next").focus();
};
window.onhashchange = () => stepOfAddress() !== index && go(stepOfAddress());
document.onkeydown = (event) => {
  const by = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[event.key];
  const held = event.altKey || event.ctrlKey || event.metaKey;
  if (by && !held && !event.defaultPrevented && !event.target.closest("select, .scrolled")) {
    event.preventDefault();
    go(index + by);
  }
};
go(stepOfAddress());
