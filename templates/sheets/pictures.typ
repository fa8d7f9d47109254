// A page for each SVG figure, twice its size: a CSS pixel is 0.75 pt.

#set page(width: auto, height: auto, margin: 0pt, fill: white)
#for (svg, width) in json(bytes(sys.inputs.job)) {
  page(image(bytes(svg), format: "svg", width: width * 1.5pt))
}
