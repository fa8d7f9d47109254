// The places where a question is answered: empty on a sheet, filled in a solution.

#import "theme.typ": *
#import "grids.typ": *
#import "blocks.typ": draw, item, side-by-side

#let field(width, body) = box(
  width: width,
  height: 8.5mm,
  stroke: rule,
  inset: (x: 2.5mm),
  align(center + horizon, body),
)

#let shape-fields(part) = grid(
  columns: 2 * part.columns - 1,
  align: center + horizon,
  column-gutter: 1.5mm,
  row-gutter: 1.2mm,
  ..part.axes.map(_ => field(17mm, none)).intersperse("×"),
  ..part.axes.map(axis => text(size: 8pt, fill: muted, axis)).intersperse(none),
)

#let choices(part, answer) = {
  let tick(option) = {
    let letter = "(" + option.id + ")"
    let chosen = answer != none and answer.rows == ((letter,),)
    box(width: 3.4mm, height: 3.4mm, stroke: rule, baseline: 0.5mm, if chosen {
      align(center + horizon, "✗")
    })
    h(1.5mm)
    if chosen { strong(letter) } else { letter }
  }
  block(sticky: true, emph(part.label))
  if part.options.any(option => option.figure != none) {
    side-by-side(part.options.map(option => item(pad(right: 3mm, grid(
      align: center,
      row-gutter: 2mm,
      ..if option.figure != none { (draw(option.figure, none),) },
      [#tick(option) #option.text],
    )))))
  } else {
    grid(
      columns: (11mm, auto),
      row-gutter: 2.6mm,
      ..part.options.map(option => (tick(option), option.text)).flatten(),
    )
  }
}

#let boxes(part, answer) = if answer != none {
  if answer.boxed { strong(filled-grid(answer.rows)) } else {
    field(auto, strong(answer.rows.first().first()))
  }
} else if part.kind == "shape" {
  shape-fields(part)
} else if part.kind in ("vector", "grid") {
  empty-grid(part.rows, part.columns, part.open_size)
} else {
  field(if part.kind == "count" { 30mm } else { 20mm }, none)
}

#let slot(part, answer, in-row) = if part.kind == "choice" {
  choices(part, answer)
} else if in-row {
  labelled(part.label, boxes(part, answer))
} else if part.kind in ("vector", "grid") {
  block(note(part.label), below: 1.5mm, sticky: true)
  boxes(part, answer)
} else {
  block(above: 2.5mm, below: 2.5mm, grid(
    columns: (62mm, auto),
    column-gutter: 3mm,
    block(height: 8.5mm, align(horizon, part.label)), boxes(part, answer),
  ))
}

#let question(view, answers: (:)) = {
  let parts = view.parts.map(part => (part.id, part)).to-dict()
  for each in view.blocks {
    draw(each, (id, in-row) => slot(parts.at(id), answers.at(id, default: none), in-row))
  }
}
