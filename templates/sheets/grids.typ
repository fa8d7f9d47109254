// Numbers in cells, and cells to write in.

#import "theme.typ": *

#let shades = (none, luma(243), luma(232), luma(220), luma(206))
#let label-height = 4mm

// The label has a fixed height, so that labelled things and bare symbols share one axis.
#let labelled(label, body) = block(align(center, stack(
  block(height: label-height, note(label)),
  body,
)))

#let longest(texts) = calc.max(0, ..texts.map(each => each.clusters().len()))

// A table of equal cells, measured in type sizes. It shrinks if it would be wider than the page.
#let cells(columns, width, height, ..arguments) = {
  let shrink = calc.min(1, (text-width - 8mm) / (columns * width * body-size))
  set text(size: shrink * 1em)
  table(
    columns: (width * 1em,) * columns,
    rows: height * 1em,
    inset: 0pt,
    align: center + horizon,
    ..arguments,
  )
}

#let cell-width(texts) = calc.max(1.8, 0.6 + 0.52 * longest(texts))

// Marked cells have a heavy frame, and padding a dashed one.
#let borders(rows, is-marked) = {
  let exists(x, y) = 0 <= y and y < rows.len() and 0 <= x and x < rows.first().len()
  let between(..places) = {
    let inside = places.pos().filter(place => exists(..place))
    if inside.filter(place => is-marked(..place)).len() == 1 { return heavy }
    if inside.any(((x, y)) => not rows.at(y).at(x).padding) { rule } else if inside != () { dashed }
  }
  (x, y) => (
    left: between((x, y), (x - 1, y)),
    right: between((x, y), (x + 1, y)),
    top: between((x, y), (x, y - 1)),
    bottom: between((x, y), (x, y + 1)),
  )
}

// `marked` lists more cells to frame, as (row, column).
#let value-grid(view, marked: ()) = {
  let (rows, indices) = view
  let all = rows.flatten()
  let is-marked(x, y) = rows.at(y).at(x).marked or (y, x) in marked
  let plain = marked == () and indices == none and not all.any(cell => cell.marked or cell.padding)
  labelled(view.label, cells(
    rows.first().len(),
    cell-width(all.map(cell => cell.text)),
    1.8,
    fill: (x, y) => if y < rows.len() { shades.at(calc.max(0, rows.at(y).at(x).shade)) },
    stroke: if plain { rule } else { borders(rows, is-marked) },
    ..all.map(cell => if cell.padding { italic(fill: muted, cell.text) } else { cell.text }),
    ..if indices != none { indices.map(note) },
  ))
}

#let empty-grid(rows, columns, open-size) = cells(
  columns,
  2.6,
  2.2,
  stroke: if open-size { dashed } else { rule },
  ..(none,) * (rows * columns),
)

#let filled-grid(rows) = cells(
  rows.first().len(),
  cell-width(rows.flatten()),
  1.6,
  stroke: rule,
  ..rows.flatten(),
)
