# Draws the ratios as SVG. The axis is logarithmic and bars grow from parity, so a loss is as plain as a win.

function x_of(value) { return left + width * (log(value) - log(lowest)) / (log(highest) - log(lowest)) }

function text(x, y, anchor, words) {
  printf "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">%s</text>\n", x, y, anchor, words
}

function box(x, y, across, down, fill) {
  printf "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"/>\n", x, y, across, down, fill
}

function draw_bar(y, value, fill,    from, to) {
  from = x_of(value < 1 ? value : 1)
  to = x_of(value < 1 ? 1 : value)
  box(from, y, to - from + 1, bar - 2, fill)
  text(to + 5, y + bar - 4, "start", sprintf("%.2f", value))
}

function widen_axis(value) {
  while (value && value < lowest)
    lowest /= 2
  while (value > highest)
    highest *= 2
}

END {
  split("#2a6fbb #e08a1e #4a9d5b", colour, " ")
  left = 130; width = 540; top = 56; bar = 14; row = bar * rivals + 6
  lowest = 0.5; highest = 2
  for (k = 1; k <= kernels; ++k)
    for (r = 1; r <= rivals; ++r)
      widen_axis(ratio(rival[r], kernel[k]))
  bottom = top + kernels * row

  printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"730\" height=\"%d\"", bottom + 30
  print " font-family=\"sans-serif\" font-size=\"12\">"
  box(0, 0, 730, bottom + 30, "white")
  text(left, 18, "start", "Speed of Falx as a multiple of the other's (above 1 is faster)")
  for (r = 1; r <= rivals; ++r) {
    box(left + (r - 1) * 250, 30, 12, 12, colour[r])
    mean = geometric_mean(rival[r], "kernel")
    text(left + (r - 1) * 250 + 18, 40, "start",
         title[rival[r]] (mean ? sprintf(", kernels' geometric mean %.2f", mean) : ""))
  }
  for (tick = lowest; tick <= highest; tick *= 2) {
    box(x_of(tick), top - 4, 1, bottom - top + 4, tick == 1 ? "black" : "#dddddd")
    text(x_of(tick), bottom + 16, "middle", tick)
  }
  for (k = 1; k <= kernels; ++k) {
    y = top + (k - 1) * row
    text(left - 8, y + row / 2, "end", kernel[k])
    for (r = 1; r <= rivals; ++r)
      if (ratio(rival[r], kernel[k]))
        draw_bar(y + (r - 1) * bar, ratio(rival[r], kernel[k]), colour[r])
  }
  print "</svg>"
}
