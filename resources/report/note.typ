// The technical note. Everything that it says arrives in report.json, as strings, which Typst never
// reads as markup. gui/report/typesetting.py writes that file.
#let doc = json("report.json")

#let accent = rgb("#17466b")
#let muted = rgb("#555f69")
#let hairline = 0.4pt + rgb("#c4cbd2")
#let tint = rgb("#eef2f6")

#set document(title: doc.title, author: doc.author)
// Without contextual alternates, "->" and "2x3" print as they were typed.
#set text(
  font: ("Inter", "Droid Sans Fallback"),
  size: 9.2pt,
  fill: rgb("#16191d"),
  lang: "en",
  ligatures: false,
  cjk-latin-spacing: none,
  features: (calt: 0),
)
#set par(leading: 0.62em, spacing: 1em)
#set list(indent: 0pt, body-indent: 0.7em, spacing: 0.75em, marker: text(accent, "•"))
#set strong(delta: 200)

// A checksum or a long name has no spaces to break at.
#let typed(words, longest: doc.longest_word) = {
  let long = regex("[!-~]{" + str(longest + 1) + ",}")
  if words.contains(long) {
    show long: word => word.text.clusters().map(box).join()
    words
  } else { words }
}

// A full line has room for a file's name.
#let prose = typed.with(longest: 50)

#let small-capitals(words) = text(6.8pt, muted, weight: 600, tracking: 0.04em, upper(words))

#set page(
  width: doc.width * 1pt,
  height: doc.height * 1pt,
  margin: (x: doc.margin * 1pt, top: 58pt, bottom: 56pt),
  header: context {
    set text(7.5pt, muted)
    let mark = if doc.simulated {
      box(stroke: 0.8pt + black, inset: (x: 5pt, y: 3pt), text(black, strong("SIMULATED DATA: not for design")))
    }
    let running = if here().page() > 1 { doc.running_title }
    grid(columns: (1fr, auto), column-gutter: 12pt, align: horizon, running, mark)
  },
  footer: context {
    set text(7.5pt, muted)
    block(stroke: (top: hairline), inset: (top: 6pt), grid(
      columns: (1fr, auto),
      column-gutter: 12pt,
      doc.footer, [Page #here().page() of #counter(page).final().first()],
    ))
  },
)

#set heading(numbering: "1.1")
#show heading: set text(accent, weight: 600)
#show heading.where(level: 1): it => block(
  above: 2em,
  below: 0.9em,
  width: 100%,
  sticky: true,
  stroke: (bottom: 0.7pt + accent),
  inset: (bottom: 5pt),
  text(13pt, if it.numbering != none { box(width: 1.9em, counter(heading).display()) } + it.body),
)
#show heading.where(level: 2): set text(10.2pt)
#show heading.where(level: 2): set block(above: 1.6em, below: 0.8em)

#show figure: set block(above: 1.4em, below: 1.4em)
#show figure.where(kind: table): set block(breakable: true)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: it => block(width: 100%, sticky: it.position == top, {
  set align(left)
  set text(8.4pt)
  text(accent, strong[#it.supplement #context it.counter.display().])
  [ ]
  it.body
})

#let remark(words) = if words != "" { text(8.2pt, muted, prose(words)) }

#let ruled(part) = {
  set text(part.size * 1pt, number-width: "tabular")
  set par(leading: 0.45em)
  let last = part.rows.len()
  table(
    columns: part.widths.map(width => width * 1pt),
    align: (x, y) => (if part.right.at(x) { right } else { left }) + (if y == 0 { bottom } else { top }),
    // Words that follow a column of numbers stand clear of it.
    inset: (x, y) => (
      x: doc.cell_padding * 1pt,
      left: doc.cell_padding * if x > 0 and part.right.at(x - 1) and not part.right.at(x) { 3pt } else { 1pt },
      y: 3.6pt,
    ),
    fill: (x, y) => if y == 0 { tint },
    stroke: (x, y) => (bottom: if y in (0, last) { 0.6pt + accent } else { hairline }),
    table.header(..part.headers.map(words => strong(typed(words)))),
    ..part
      .rows
      .enumerate()
      .map(((index, row)) => if index in part.strong { row.map(words => strong(typed(words))) } else { row.map(typed) })
      .flatten(),
  )
}

#let blocks = (
  heading: it => heading(level: it.level, numbering: if it.numbered { "1.1" }, typed(it.text)),
  paragraph: it => par(prose(it.text)),
  lead: it => block(
    width: 100%,
    fill: tint,
    stroke: (left: 2.5pt + accent),
    inset: (x: 11pt, y: 9pt),
    {
      let (first, ..rest) = it.text.split("\n")
      text(11pt, strong(typed(first)))
      for line in rest { block(above: 8pt, prose(line)) }
    },
  ),
  bullets: it => list(..it.items.map(prose)),
  facts: it => block(breakable: false, table(
    columns: (122pt, 1fr),
    inset: (left: 0pt, right: 6pt, y: 4pt),
    stroke: (x, y) => (bottom: hairline),
    ..it.pairs.map(((name, value)) => (text(8.8pt, muted, typed(name)), text(8.8pt, typed(value)))).flatten(),
  ) + if it.note != "" { block(above: 7pt, remark(it.note)) }),
  // A short table stays whole. One too wide for the page comes in parts, each with the first column.
  table: it => block(breakable: it.parts.map(part => part.rows.len()).sum() > 12, above: 1.4em, below: 1.4em, {
    figure(kind: table, caption: typed(it.title), gap: 6pt, block(width: 100%, align(left, it.parts.map(ruled).join(v(2pt)))))
    if it.note != "" { block(above: 7pt, remark(it.note)) }
  }),
  figure: it => figure(
    kind: image,
    gap: 5pt,
    image(it.file, width: it.width * 1pt, alt: it.title),
    caption: [#typed(it.title). #remark(it.note)],
  ),
  contents: it => {
    show outline.entry.where(level: 1): set block(above: 0.9em)
    show outline.entry.where(level: 1): set text(weight: 600)
    set outline.entry(fill: repeat(text(muted, weight: 400, "."), gap: 0.25em))
    heading(numbering: none, outlined: false, bookmarked: true, "Contents")
    outline(title: none, depth: 2, indent: 1.6em)
  },
  passage: it => block(breakable: it.lines.map(line => 1 + line.len() / 100).sum(default: 0) > 16, above: 1.4em, below: 1.4em, {
    block(sticky: true, below: 6pt, text(8.4pt, strong(typed(it.title))))
    block(width: 100%, fill: tint, inset: 8pt, above: 0pt, {
      set text(8.2pt)
      set par(leading: 0.5em, spacing: 0.62em, hanging-indent: 2em)
      for (line, next) in it.lines.zip((..it.lines, "").slice(1)) {
        let heads = not line.starts-with(" ") and next.starts-with(" ")
        if line == "" { v(0.5em) } else { block(spacing: 0.62em, sticky: heads, par(typed(line))) }
      }
    })
    if it.caption != "" { block(above: 7pt, remark(it.caption)) }
  }),
)
#let flow(items) = for (item, next) in items.zip(items.slice(1) + ((kind: none),)) {
  // A paragraph that introduces an exhibit stays with it.
  let introduces = item.kind == "paragraph" and next.kind in ("figure", "table", "facts")
  let body = blocks.at(item.kind)(item)
  if introduces { block(sticky: true, body) } else { body }
}

#let title-block = {
  grid(
    columns: (1fr, auto),
    column-gutter: 18pt,
    align: horizon,
    {
      small-capitals("Technical note")
      block(above: 8pt, par(leading: 0.4em, text(19pt, accent, weight: 600, typed(doc.title))))
    },
    if doc.logo != none { image("logo.png", width: doc.logo.at(0) * 1pt, height: doc.logo.at(1) * 1pt) },
  )
  let field((name, value, span)) = table.cell(colspan: span, {
    small-capitals(name)
    block(above: 5pt, if value == "" { hide("–") } else { typed(value) })
  })
  block(above: 13pt, table(
    columns: (3fr, 3fr, 1.4fr, 2.6fr),
    inset: (x: 6pt, y: 5.5pt),
    stroke: hairline,
    table.hline(stroke: 1.2pt + accent),
    ..doc.fields.map(field),
  ))
}

// A page of the summary stays one page: with many inputs or warnings it is set a little smaller.
#let one-page(body) = layout(room => {
  let at(factor) = block(width: room.width / factor, body)
  let factor = (1, 0.94, 0.88, 0.82, 0.76, 0.7).find(f => measure(at(f)).height * f <= room.height)
  if factor in (1, none) { body } else { scale(factor * 100%, origin: top + left, reflow: true, at(factor)) }
})

#one-page(title-block + flow(doc.front))
#if doc.body != () {
  pagebreak()
  if doc.summary_only { one-page(flow(doc.body)) } else { flow(doc.body) }
}
