// The benchmark's cards in Typst: nine to an A4 page, or with `--input single=yes` one to a page.
// What cards share is made once, and each page stands alone, so that Typst can cache and use all cores.

#set text(font: "DejaVu Sans", size: 9pt, hyphenate: false)
#set par(linebreaks: "simple", leading: 11pt - 0.76em)

#let width = 63.5mm
#let height = 88.9mm
#let put(x, y, what) = place(dx: x, dy: y, what)

#let border = (
  put(3mm, 3mm, rect(width: 57.5mm, height: 11mm, fill: rgb("#23405e"), radius: (top: 3mm)))
    + put(3mm, 3mm, rect(width: 57.5mm, height: 82.9mm, stroke: 0.75pt, radius: 3mm))
)
#let badge(cost) = circle(fill: white, radius: 4mm, inset: 0pt, align(horizon + center, text(weight: 700, size: 11pt, cost)))
#let badges = range(10).map(n => (str(n), put(51mm, 4.5mm, badge(str(n))))).to-dict()
#let drawings = range(8).map(n => "art" + str(n)).map(name => (name, put(19.25mm, 16mm, image("icons/" + name + ".svg", width: 25mm)))).to-dict()

#let face((title, cost, icon, rules, _)) = {
  let (before, bold, after) = rules.split("**")
  block(width: width, height: height, {
    border + badges.at(cost) + drawings.at(icon)
    put(5mm, 7mm, text(fill: white, weight: 700, size: 11pt, title))
    put(6mm, 44mm, block(width: 51.5mm, before + text(weight: 700, bold) + after))
  })
}

#let rows = csv("cards.csv").slice(1)

#if "single" in sys.inputs {
  for row in rows { page(margin: 0pt, width: width, height: height, face(row)) }
} else {
  let (left, top) = (105mm - 1.5 * width, 148.5mm - 1.5 * height)
  let crops = for n in range(4) {
    for y in (top - 4.5mm, top + 3 * height + 1mm) { put(left + n * width, y, line(end: (0mm, 3.5mm), stroke: 0.12mm)) }
    for x in (left - 4.5mm, left + 3 * width + 1mm) { put(x, top + n * height, line(end: (3.5mm, 0mm), stroke: 0.12mm)) }
  }
  let cells = range(9).map(n => (left + calc.rem(n, 3) * width, top + calc.quo(n, 3) * height))
  for nine in rows.chunks(9) {
    page(margin: 0pt, paper: "a4", background: crops, for (row, (x, y)) in nine.zip(cells) { put(x, y, face(row)) })
  }
}
