// Numbers in cells, and cells to write in.

#import "theme.typ": *

#let shades = (none, luma(243), luma(232), luma(220), luma(206))
#let label-height = 5mm

// The label has a fixed height, so that labelled things and bare symbols share one axis.
#let labelled(label, body) = grid(
  align: center,
  rows: (label-height, auto),
  note(label),
  body,
)

#let longest(texts) = calc.max(0, ..texts.map(each => each.clusters().len()))

// A table of equal cells, in smaller type if it would be wider than the page.
#let cells(columns, width, height, size: 11pt, ..arguments) = {
  let shrink = calc.min(1, (text-width - 8mm) / (columns * width))
  set text(size: size * calc.max(shrink, 0.4))
  table(
    columns: (width * shrink,) * columns,
    rows: height,
    inset: 0pt,
    align: center + horizon,
    ..arguments,
  )
}

#let value-cell(cell, marked) = {
  if not marked and not cell.padding { return cell.text }
  let body = if cell.padding { text(fill: muted, style: "italic", cell.text) } else { cell.text }
  if marked { table.cell(stroke: heavy, strong(body)) } else { body }
}

// `marked` lists more cells to frame, as (row, column).
#let value-grid(view, marked: ()) = {
  let (rows, indices) = view
  let width = calc.max(7mm, 2mm + 2mm * longest(rows.flatten().map(cell => cell.text)))
  let index-row = if indices == none { () } else { indices.map(note) }
  let at(x, y) = if y < rows.len() { rows.at(y).at(x) }
  let inner(x, y) = y >= 0 and x >= 0 and at(x, y) != none and not at(x, y).padding
  let has-padding = rows.flatten().any(cell => cell.padding)
  labelled(view.label, cells(
    rows.first().len(),
    width,
    7mm,
    fill: (x, y) => if y < rows.len() { shades.at(calc.max(0, at(x, y).shade)) },
    stroke: if not has-padding and indices == none { rule } else {
      (x, y) => if y < rows.len() {
        let side(beside) = if inner(x, y) or beside { rule } else { dashed }
        (left: side(inner(x - 1, y)), top: side(inner(x, y - 1)), rest: side(false))
      }
    },
    ..for (y, row) in rows.enumerate() {
      for (x, cell) in row.enumerate() { (value-cell(cell, cell.marked or (y, x) in marked),) }
    },
    ..index-row,
  ))
}

#let empty-grid(rows, columns, open-size) = cells(
  columns,
  10mm,
  (8.5mm,) * rows,
  stroke: if open-size { dashed } else { rule },
  ..(none,) * (rows * columns),
)

#let filled-grid(rows, size: 11pt, stroke: rule) = cells(
  rows.first().len(),
  size * calc.max(1.7, 0.7 + 0.52 * longest(rows.flatten())),
  size * 1.6,
  size: size,
  stroke: stroke,
  ..rows.flatten(),
)
