// A thumbnail for each labeling that is left, the heaviest first.

const MOST_THUMBNAILS = 60;

function thumbnail(board, place) {
  const labeling = board.labelings[place];
  const count = labeling.length;
  const columns = Math.ceil(Math.sqrt(3 * count));
  const inGrid = (_, point) => [30 + 44 * (point % columns), 30 + 44 * Math.floor(point / columns)];
  const places = board.plot?.places ?? board.rows.map(inGrid);
  const size = board.plot?.size ?? [16 + 44 * columns, 16 + 44 * Math.ceil(count / columns)];
  const dots = (says) => {
    const d = places.map(([x, y], point) => (labeling[point] === says ? `M${x} ${y}h.1` : ""));
    const width = board.plot ? 2.6 * board.plot.radius : 32;
    return svg("path", { class: `dots ${sideName(says === "1")}`, d: d.join(""), "stroke-width": width });
  };
  const positives = board.rows.filter((_, point) => labeling[point] === "1").join(", ") || "none";
  const frame = { viewBox: `0 0 ${size.join(" ")}`, role: "img", "aria-label": `Positive: ${positives}` };
  const caption = [board.hypotheses?.[place], !board.uniform && percent(board.masses[place])];
  return html(
    "figure",
    {},
    svg("svg", frame, lineShape(board.plot?.lines[place]), dots("0"), dots("1")),
    html("figcaption", {}, caption.filter(Boolean).join(" · ")),
  );
}

function showLabelings(container, { board, left }) {
  const heaviest = [...left].sort((a, b) => board.masses[b] - board.masses[a]);
  const shown = heaviest.slice(0, MOST_THUMBNAILS).map((place) => thumbnail(board, place));
  const more = left.length - shown.length;
  const note = more ? `And ${number(more)} more.` : left.length ? "" : "None fits all the answers.";
  container.replaceChildren(html("div", { class: "thumbnails" }, shown), html("p", { class: "key muted" }, note));
}
