// Sorts a table by the column whose heading is pressed.
"use strict";

const collator = new Intl.Collator(undefined, { numeric: true });

function compareCells(one, other, direction) {
  const [first, second] = [one, other].map((cell) => cell.dataset.number ?? cell.dataset.text);
  // Empty cells go last in either direction.
  if (first === undefined || second === undefined) return (first === undefined) - (second === undefined);
  return direction * ("number" in one.dataset ? first - second : collator.compare(first, second));
}

function sortBy(heading) {
  const table = heading.closest("table");
  const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  const cellOf = (row) => row.cells[heading.cellIndex];
  const body = table.tBodies[0];
  body.append(...[...body.rows].sort((one, other) => compareCells(cellOf(one), cellOf(other), direction)));
}

for (const heading of document.querySelectorAll(".sheet thead th")) {
  heading.addEventListener("click", () => sortBy(heading));
}
