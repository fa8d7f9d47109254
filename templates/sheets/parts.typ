// The places where a question is answered: empty on a sheet, filled in a solution.

#import "theme.typ": *
#import "grids.typ": *
#import "blocks.typ": draw, item, side-by-side, whole-shapes

#let label-width = 75mm

#let field(width) = block(width: width, height: 8.5mm, stroke: rule)

#let shape-fields(part) = {
  let axis(name) = block(width: 17mm, stack(
    spacing: 1.2mm,
    field(17mm),
    align(center, text(size: 8pt, fill: muted, name)),
  ))
  let times = block(width: 6mm, height: 8.5mm, align(center + horizon, "×"))
  stack(dir: ltr, ..part.axes.map(axis).intersperse(times))
}

#let choices(part, answer) = {
  let tick(option) = {
    let letter = "(" + option.id + ")"
    let chosen = answer != none and answer.rows == ((letter,),)
    let fill = if chosen { black }
    box(width: 0.85em, height: 0.65em, outset: (y: 0.1em), stroke: rule, fill: fill)
    h(1.5mm)
    if chosen { strong(letter) } else { letter }
  }
  block(sticky: true, emph(whole-shapes(part.label)))
  if part.options.any(option => option.figure != none) {
    side-by-side(part.options.map(option => item(pad(right: 1mm, stack(
      spacing: 2mm,
      if option.figure != none { align(center, draw(option.figure, none)) },
      align(center, [#tick(option) #option.text]),
    )))))
  } else {
    grid(
      columns: (11mm, auto),
      row-gutter: 3.2mm,
      ..part.options.map(option => (tick(option), whole-shapes(option.text))).flatten(),
    )
  }
}

#let boxes(part, answer) = if answer != none {
  if answer.boxed { strong(filled-grid(answer.rows)) } else {
    box(stroke: rule, inset: (x: 2.5mm, y: 1.6mm), strong(answer.rows.first().first()))
  }
} else if part.kind == "shape" {
  shape-fields(part)
} else if part.kind in ("vector", "grid") {
  empty-grid(part.rows, part.columns, part.open_size)
} else {
  field(if part.kind == "count" { 30mm } else { 20mm })
}

#let slot(part, answer, in-row) = if part.kind == "choice" {
  choices(part, answer)
} else if in-row {
  labelled(part.label, boxes(part, answer))
} else if part.kind in ("vector", "grid") {
  block(note(part.label), above: 4mm, below: 1.8mm, sticky: true)
  boxes(part, answer)
} else {
  let top = if answer == none { 3mm } else { 1.6mm }
  let label = pad(top: top, right: 3mm, whole-shapes(part.label))
  let line = beside((label-width, label), (text-width - label-width, boxes(part, answer)))
  block(above: 3mm, below: 2.2mm, line)
}

#let question(view, answers: (:)) = {
  let parts = view.parts.map(part => (part.id, part)).to-dict()
  for each in view.blocks {
    draw(each, (id, in-row) => slot(parts.at(id), answers.at(id, default: none), in-row))
  }
}
