// One variant's sheet and worked solutions.

#import "theme.typ": *
#import "blocks.typ": draw-all
#import "parts.typ": question

#let task-heading(view) = block(sticky: true, below: 3mm, stroke: (top: hairline), inset: (top: 2.5mm), grid(
  columns: (auto, 1fr, auto),
  column-gutter: 3mm,
  align: bottom,
  heading(level: 2, view.number), text(fill: muted, view.family), emph(view.points),
))

#let written-on-line(label, value) = grid(
  columns: (auto, 1fr),
  column-gutter: 2mm,
  align: bottom,
  inset: (bottom: 1.2mm),
  label, grid.cell(stroke: (bottom: rule), value),
)

#let way-back(view, qr) = grid(
  columns: (auto, 1fr),
  column-gutter: 3mm,
  align: horizon,
  image(bytes(qr), format: "svg", width: 25mm, alt: view.url),
  {
    block(below: 2.5mm, text(size: 10pt, free-text(view.invitation)))
    text(font: "DejaVu Sans Mono", size: 13pt, strong(view.short_code))
  },
)

#let room-to-work(parts) = {
  let written = parts.filter(part => part.kind != "choice")
  if written == () { return 3mm }
  let cells = written.map(part => if part.open_size { 4 } else { part.rows * part.columns })
  calc.min(12mm + 1.5mm * cells.sum(), 28mm)
}

#let sheet(view, words, qr) = {
  masthead(view.heading, (view.heading.points,))
  let student = view.heading.student
  block(above: 9mm, below: 5mm, grid(
    columns: (1fr, 50mm),
    column-gutter: 8mm,
    align: bottom,
    written-on-line(view.name_label, if student != none { strong(free-text(student)) }),
    written-on-line(view.date_label, none),
  ))
  if view.instructions != "" { block(free-text(view.instructions)) }
  if view.link != none { way-back(view.link, qr) }
  v(2mm)
  for task in view.tasks {
    let parts = task.question.parts
    on-one-page({
      task-heading(task.heading)
      question(task.question)
      if parts.any(part => part.open_size) { block(above: 2mm, note(words.open_size)) }
      v(room-to-work(parts))
    })
    // What is left of a page is shared among the tasks that need working out.
    if parts.any(part => part.kind != "choice") { v(1fr) }
  }
}

#let solutions(view) = {
  masthead(view.heading, (view.heading.content, view.heading.student))
  v(3mm)
  for task in view.tasks {
    together({
      on-one-page({
        task-heading(task.heading)
        question(task.question, answers: task.answers)
        if task.note != "" { note(emph(task.note)) }
      })
      for (index, step) in task.steps.enumerate() {
        heading(level: 3, [#(index + 1). #step.title])
        draw-all(step.blocks)
      }
    })
    v(4mm, weak: false)
  }
}
