fn grid(nodes) { #{ nodes: nodes } }
let grid = grid(4);
map([1, 2], |tasks| tasks / grid.nodes)
