// The rules. A labeling is a string with a "0" or a "1" for each point, and an answer keeps the
// labelings that agree with it.

const TIE = 1e-9;

/** Some answers and what they leave. It never changes: `answer` gives the next one. */
class Position {
  constructor(board, left = board.labelings.map((_, place) => place), before = null, last = null) {
    Object.assign(this, { board, left, before, last });
    this.depth = before ? before.depth + 1 : 0;
    this.mass = left.reduce((sum, place) => sum + board.masses[place], 0);
    this.said = new Map(before ? [...before.said, [last.point, last.positive]] : []);
  }

  /** For each point: how many labelings and how much mass a no and a yes would leave. */
  get splits() {
    return (this.cachedSplits ??= this.board.rows.map((_, point) => {
      const counts = [0, 0];
      const masses = [0, 0];
      for (const place of this.left) {
        const side = Number(this.board.labelings[place][point]);
        counts[side] += 1;
        masses[side] += this.board.masses[place];
      }
      return { counts, masses };
    }));
  }

  isOpen(point) {
    return this.splits[point].counts.every(Boolean);
  }

  /** True or false where the label was asked or follows, and otherwise null. */
  label(point) {
    if (this.said.has(point)) return this.said.get(point);
    return this.isOpen(point) || !this.left.length ? null : this.splits[point].counts[1] > 0;
  }

  get open() {
    return this.board.rows.map((_, point) => point).filter((point) => this.isOpen(point));
  }

  get inferred() {
    return this.left.length ? this.board.rows.length - this.open.length - this.said.size : 0;
  }

  /** The open points that split the mass most evenly: those that greedy may ask. */
  get evenest() {
    const smaller = (point) => Math.min(...this.splits[point].masses);
    const best = Math.max(...this.open.map(smaller));
    return this.open.filter((point) => smaller(point) >= best * (1 - TIE));
  }

  /** The positions from the start to this one. */
  get course() {
    return [...(this.before?.course ?? []), this];
  }

  answer(point, positive) {
    const wanted = positive ? "1" : "0";
    const left = this.left.filter((place) => this.board.labelings[place][point] === wanted);
    return new Position(this.board, left, this, { point, positive });
  }

  /** What an answer would leave, as the tree shows it: a count, or under an uneven prior a mass. */
  amount(point, positive) {
    const { counts, masses } = this.splits[point];
    return this.board.uniform ? number(counts[+positive]) : percent(masses[+positive]);
  }
}

/** An opponent is a function of a position and a point, which gives the answer. */
const hiddenOpponent = (labeling) => (_, point) => labeling[point] === "1";

function adversary(position, point) {
  const { counts, masses } = position.splits[point];
  return counts[0] === counts[1] ? masses[1] > masses[0] * (1 + TIE) : counts[1] > counts[0];
}

/** Where a tree ends against an opponent. `points` lists its nodes in preorder, no before yes. */
function followTree(board, points, opponent) {
  let position = new Position(board);
  for (let node = 0; position.left.length > 1; ) {
    const point = points[node];
    const positive = opponent(position, point);
    node += positive ? 2 * position.splits[point].counts[0] : 1;
    position = position.answer(point, positive);
  }
  return position;
}

function drawTarget(board) {
  let rest = Math.random();
  const place = board.masses.findIndex((mass) => (rest -= mass) < 0);
  return place < 0 ? board.masses.findLastIndex(Boolean) : place;
}

/** "Point 3" at the start of a sentence. A table's queries keep their own names as they are. */
function pointTitle({ names, labels }, point) {
  return labels[point] ? names[point] : names[point][0].toUpperCase() + names[point].slice(1);
}

const className = (board, positive) => `${board.classes[+positive]} (${sign(positive)})`;

/** A sentence about the last answer. */
function lastAnswer({ board, last, left }) {
  const fact = `${pointTitle(board, last.point)}: ${className(board, last.positive)}.`;
  return `${fact} ${left.length ? `That leaves ${counted(left.length, "labeling")}.` : "No labeling fits."}`;
}
