// Measures and greys. Nothing depends on colour, so a photocopy says all that the original does.

#let fonts = ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono")
#let text-width = 172mm
#let small = 9pt
#let muted = luma(70)
#let hairline = 0.4pt + luma(120)
#let rule = 0.6pt + black
#let heavy = 1.5pt + black
#let dashed = (thickness: 0.5pt, paint: luma(90), dash: "densely-dashed")

#let note(body) = text(size: small, fill: muted, body)

// A teacher's own text, in which a word may be wider than the page.
#let free-text(words) = words.replace(
  regex("[^\\s\\p{M}]{30}[^\\s\\p{M}]{2}"),
  run => run.text + sym.zws,
)

// Sits in a line of other boxes, all centred on one axis. The line wraps like any other.
#let centred(body) = box(baseline: 50%, body)

// Keeps something on one page, and shrinks it if that is the only way.
#let on-one-page(body) = layout(room => {
  let height = measure(body, width: room.width).height
  if height <= room.height { return block(breakable: false, width: 100%, body) }
  scale(room.height / height * 99%, origin: top + left, reflow: true, block(width: room.width, body))
})

// Keeps something on one page if it fits on one.
#let together(body) = layout(room => block(
  breakable: measure(body, width: room.width).height > room.height,
  width: 100%,
  body,
))

#let masthead(view, subtitle) = grid(
  columns: (1fr, auto),
  column-gutter: 8mm,
  {
    heading(level: 1, free-text(view.title))
    subtitle.filter(each => each not in (none, "")).map(free-text).join(" · ")
  },
  box(stroke: 1pt, inset: (x: 3mm, y: 2.5mm), text(size: 13pt, strong(view.variant))),
)
