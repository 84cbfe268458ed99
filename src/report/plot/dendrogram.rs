use super::{Axis, Figure, Mark, Point, Role, Series, Styling};
use crate::data::Unit;
use crate::model::hierarchy::Tree;

/// The top of the tree, down to `leaves` groups, each labelled with its number of hosts.
pub fn plot_dendrogram(tree: &Tree, leaves: usize, styling: &Styling) -> Figure {
    let hosts = tree.leaves();
    let first_drawn = 2 * hosts - leaves.clamp(1, hosts);
    let mut drawing = Drawing { tree, first_drawn, sizes: Vec::new(), brackets: Vec::new() };
    drawing.place(2 * hosts - 2);
    let x = Axis { categories: drawing.sizes, ..Axis::new("hosts in each group", Unit::Plain) };
    let y = Axis { includes: vec![0.0], ..Axis::new("distance", Unit::Plain) };
    Figure::new(x, y, drawing.brackets, styling)
}

struct Drawing<'a> {
    tree: &'a Tree,
    /// Clusters numbered below this are drawn as leaves.
    first_drawn: usize,
    sizes: Vec<String>,
    brackets: Vec<Series>,
}

impl Drawing<'_> {
    /// Draws a cluster, and gives the position and height of its top.
    fn place(&mut self, cluster: usize) -> (f64, f64) {
        let merge = cluster.checked_sub(self.tree.leaves()).map(|index| self.tree.0[index]);
        let Some(merge) = merge.filter(|_| cluster >= self.first_drawn) else {
            self.sizes.push(merge.map_or(1, |merge| merge.size).to_string());
            return (self.sizes.len() as f64 - 1.0, 0.0);
        };
        let (left, left_height) = self.place(merge.parts[0]);
        let (right, right_height) = self.place(merge.parts[1]);
        let corners = [(left, left_height), (left, merge.height), (right, merge.height), (right, right_height)];
        let points = corners.map(|(x, y)| Point { x, y, band: None }).into();
        self.brackets.push(Series { name: None, mark: Mark::Line, role: Role::Group(0), points });
        (left.midpoint(right), merge.height)
    }
}
