// The key: for each task the right answer, and beside it the wrong ones that a marker will meet.

#import "theme.typ": *
#import "grids.typ": filled-grid, longest

#let number-width = 20mm
#let gap = 3mm

// Lighter than the right answer's cells, so that the two can't be mixed up.
#let matrix(rows) = box(
  stroke: (x: hairline),
  radius: 0.8mm,
  inset: (x: 1mm, y: 0.5mm),
  grid(columns: rows.first().len(), column-gutter: 1.8mm, row-gutter: 1.1mm, align: right, ..rows.flatten()),
)

#let rough-width(answer) = answer.rows.first().len() * (1.8mm + 1.5mm * longest(answer.rows.flatten()))

#let named(answer, body) = {
  text(size: 8pt, weight: "regular", fill: muted, answer.label + ":\u{a0}")
  if answer.boxed { box(baseline: 50% - 0.3em, body) } else { box(body) }
}

#let answers-in-line(answers, cells, with-names) = {
  answers
    .map(answer => {
      let body = if answer.boxed { cells(answer.rows) } else { answer.rows.first().first() }
      if with-names { named(answer, body) } else { body }
    })
    .join(h(4mm, weak: true))
}

#let wrong-answers(task, width) = {
  set text(size: 8.5pt)
  set par(leading: 0.45em)
  let with-names = task.answers.len() > 1
  let widest = calc.max(0mm, ..task.wrong.map(wrong => rough-width(wrong.answers.first())))
  let across = calc.max(1, calc.min(3, calc.floor(width / (widest + 27mm))))
  grid(
    columns: if with-names { (auto, 62mm) } else { (auto, 1fr) * across },
    column-gutter: 2mm,
    row-gutter: 1.8mm,
    align: horizon,
    ..task.wrong.map(wrong => (answers-in-line(wrong.answers, matrix, with-names), emph(wrong.meaning))).flatten(),
  )
}

#let entry(task) = {
  let several = task.answers.len() > 1
  let right = {
    set par(leading: 2mm)
    strong(answers-in-line(task.answers, filled-grid.with(size: 9.5pt), several))
    if task.note != "" { block(above: 2mm, note(emph(task.note))) }
  }
  let right-width = calc.max(32mm, 1.3 * rough-width(task.answers.first()))
  let room = text-width - number-width - gap
  let heading = {
    heading(level: 2, text(size: 10pt, task.heading.number))
    block(above: 1.5mm, text(size: 8pt, fill: muted, task.heading.points))
  }
  block(stroke: (top: hairline), inset: (top: 2mm), if several or right-width > 60mm {
    grid(columns: (number-width, 1fr), column-gutter: gap, heading, {
      block(below: 3mm, right)
      wrong-answers(task, room)
    })
  } else {
    let wrong = wrong-answers(task, room - right-width - gap)
    grid(columns: (number-width, right-width, 1fr), column-gutter: gap, heading, right, wrong)
  })
}

#let key(view) = {
  masthead(view.heading, (view.heading.content, view.heading.student, view.heading.points))
  set text(size: 10pt)
  block(above: 4mm, below: 2mm, grid(
    columns: (number-width, 32mm, 1fr),
    column-gutter: gap,
    none, note(strong(view.right_label)), note(emph(view.wrong_label)),
  ))
  set block(spacing: 2mm)
  for task in view.tasks { on-one-page(entry(task)) }
}
