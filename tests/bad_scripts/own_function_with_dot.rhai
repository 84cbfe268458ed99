fn twice(x) { 2 * x }
let n = 4;
n.twice()
