// Sets a run of documents, each a sheet, a key or the solutions of one variant.
// They arrive as JSON, and their text is only ever shown, never evaluated.

#import "theme.typ": *
#import "contents.typ": sheet, solutions
#import "key.typ": key

#let job = json(bytes(sys.inputs.job))

#set document(title: job.title)
#set text(font: fonts, size: body-size, lang: job.lang, number-type: "lining")
#set par(spacing: 1.05em)
#set heading(bookmarked: false)
#show heading.where(level: 1): set text(size: 18pt)
#show heading.where(level: 1): set block(below: 3.5mm)
#show heading.where(level: 1): set heading(bookmarked: true)
#show heading.where(level: 2): set text(size: 12pt)
#show heading.where(level: 3): set text(size: 10.5pt)

#let (width, height) = (a4: (210mm, 297mm), letter: (8.5in, 11in)).at(job.paper)

// Placed, so that it needs no room and can't slip onto the next page.
#let marker(name) = place[#metadata(none)#name]

#let footer(content, view, end) = {
  set text(size: small)
  let about = (view.title, if content != "sheets" { view.content }, view.student)
  let pages = context [#counter(page).get().first() / #counter(page).at(end).first()]
  let words = about.filter(each => each != none).join(" · ")
  beside(
    (text-width - code-width, text(fill: muted, free-text(words))),
    (code-width, align(right, bold(view.variant) + h(6mm) + pages)),
  )
}

#for (index, (content, view, qr)) in job.documents.enumerate() {
  let end = label("end-" + str(index))
  set page(
    width: width,
    height: height,
    margin: (x: (width - text-width) / 2, top: 17mm, bottom: 21mm),
    footer: footer(content, view.heading, end),
  )
  counter(page).update(1)
  if content == "sheets" { sheet(view, job.words, qr) }
  if content == "key" { key(view) }
  if content == "solutions" { solutions(view) }
  if job.duplex {
    let filled = label("filled-" + str(index))
    marker(filled)
    context if calc.odd(counter(page).at(filled).first()) {
      pagebreak()
      align(center, note(job.words.blank_page))
    }
  }
  marker(end)
}
