"use strict";

// A number as [numerator, denominator] in BigInts, since a double would round counts and chances; or null.
function exact(text) {
  const plain = /^\d{1,3}(,\d{3})+$/.test(text) ? text.replaceAll(",", "") : text;
  const parts = /^(-?\d+)(?:\/(0*[1-9]\d*)|\.(\d+))?$/.exec(plain);
  if (!parts) return null;
  const [, whole, below = "1", decimals = ""] = parts;
  return [BigInt(whole + decimals), BigInt(below) * 10n ** BigInt(decimals.length)];
}

const collator = new Intl.Collator("en", { numeric: true });

function sortKey(text) {
  return { text, number: exact(text) };
}

// Numbers come first, by value; then text, in which k=9 comes before k=10.
function compare(a, b) {
  if (a.number && b.number) {
    const difference = a.number[0] * b.number[1] - b.number[0] * a.number[1];
    return Number(difference > 0n) - Number(difference < 0n);
  }
  return a.number ? -1 : b.number ? 1 : collator.compare(a.text, b.text);
}

const SIGNS = { "<": [-1], "<=": [-1, 0], "=": [0], "==": [0], "!=": [-1, 1], ">=": [0, 1], ">": [1] };

// Tests a row for one word of the filter: a comparison with a column, or else text to find in any cell.
function rowTest(word, columns) {
  const [, name, operator, value] = /^(.+?)(<=|>=|!=|==|<|>|=)(.+)$/.exec(word) ?? [];
  const column = columns.indexOf(name);
  if (column < 0) {
    return (row) => [...row.cells].some((cell) => cell.textContent.includes(word));
  }
  const wanted = sortKey(value);
  return (row) => {
    const found = sortKey(row.cells[column].textContent);
    const comparable = operator === "!=" || !found.number === !wanted.number;
    return comparable && SIGNS[operator].includes(Math.sign(compare(found, wanted)));
  };
}

function enableSorting(table, rows) {
  const headers = [...table.tHead.rows[0].cells];
  headers[0].ariaSort = "ascending";
  headers.forEach((header, column) => {
    header.addEventListener("click", () => {
      const direction = header.ariaSort === "ascending" ? -1 : 1;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.ariaSort = direction > 0 ? "ascending" : "descending";
      // The first column keeps the order of the file, which is the order that "smallest" means.
      const keyed = rows.map((row, place) => [row, sortKey(column ? row.cells[column].textContent : `${place}`)]);
      keyed.sort(([, a], [, b]) => direction * compare(a, b));
      table.tBodies[0].replaceChildren(...keyed.map(([row]) => row));
    });
  });
}

function enableFiltering(table, rows, filter) {
  const columns = [...table.tHead.rows[0].cells].map((header) => header.textContent);
  const input = filter.querySelector("input");
  filter.hidden = false;
  input.addEventListener("input", () => {
    const words = input.value.replace(/\s*([<>=!]+|,)\s*/g, "$1").split(/\s+/).filter(Boolean);
    const tests = words.map((word) => rowTest(word, columns));
    rows.forEach((row) => (row.hidden = !tests.every((test) => test(row))));
    const shown = rows.filter((row) => !row.hidden).length;
    filter.querySelector("output").value = words.length ? `${shown} of the ${rows.length} rows here` : "";
  });
}

for (const box of document.querySelectorAll(".interactive")) {
  const table = box.querySelector("table");
  const rows = [...table.tBodies[0].rows];
  const filter = box.querySelector(".filter");
  enableSorting(table, rows);
  if (filter) enableFiltering(table, rows, filter);
}
