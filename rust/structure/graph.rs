//! RNAcon's 20 properties of the graph whose edges are the backbone and the base pairs.
//!
//! Definitions are igraph's, and variances divide by the count less one.

use crate::sequence::dot_bracket::Structure;

/// The longest structure whose graph is measured, which takes quadratic time.
pub const MAX_GRAPH: usize = 10_000;

/// Each node's 5' neighbour, 3' neighbour and partner. The number of nodes stands for none.
struct Graph(Vec<[usize; 3]>);

/// What the shortest paths from every node add up to.
struct Paths {
    node_betweenness: Vec<f64>,
    edge_betweenness: Vec<f64>,
    distance_sums: Vec<f64>,
    diameter: usize,
    girth: usize,
}

impl Graph {
    fn new(structure: &Structure) -> Self {
        let n = structure.length;
        let backbone = (0..n).map(|v| [v.checked_sub(1).unwrap_or(n), v + 1, n]);
        let mut links: Vec<[usize; 3]> = backbone.collect();
        for (i, j) in structure.pairs().filter(|(i, j)| j - i > 1) {
            (links[i][2], links[j][2]) = (j, i);
        }
        Self(links)
    }

    fn neighbours(&self, v: usize) -> impl Iterator<Item = usize> {
        self.0[v].into_iter().filter(|&w| w < self.0.len())
    }

    fn degree(&self, v: usize) -> f64 {
        self.neighbours(v).count() as f64
    }

    fn shared(&self, v: usize, w: usize) -> impl Iterator<Item = usize> {
        self.neighbours(v).filter(move |q| self.0[w].contains(q))
    }

    /// Brandes's algorithm.
    fn paths(&self) -> Paths {
        const UNSEEN: usize = usize::MAX;
        let n = self.0.len();
        let (mut through, mut along) = (vec![0.0; n], vec![[0.0; 3]; n]);
        let (mut distance_sums, mut diameter, mut girth) = (Vec::new(), 0, UNSEEN);
        let (mut distance, mut routes) = (vec![0; n + 1], vec![0.0; n + 1]);
        let (mut share, mut order) = (vec![0.0; n + 1], vec![0; n + 1]);
        for source in 0..n {
            distance.fill(UNSEEN);
            // Node `n` stands for no neighbour. With this distance, no branch below takes it.
            (distance[source], distance[n]) = (0, UNSEEN - 1);
            routes.fill(0.0);
            (routes[source], order[0]) = (1.0, source);
            let mut seen = 1;
            for next in 0..n {
                let v = order[next];
                let further = distance[v] + 1;
                for w in self.0[v] {
                    if distance[w] == UNSEEN {
                        (distance[w], routes[w], order[seen]) = (further, routes[v], w);
                        seen += 1;
                    } else if distance[w] == further {
                        routes[w] += routes[v];
                        girth = girth.min(2 * further);
                    } else if distance[w] == further - 1 {
                        girth = girth.min(2 * further - 1);
                    }
                }
            }
            for &v in order[..n].iter().rev() {
                let mut dependency = 0.0;
                for (slot, w) in self.0[v].into_iter().enumerate() {
                    if distance[w] == distance[v] + 1 {
                        let flow = routes[v] * share[w];
                        along[v][slot] += flow;
                        dependency += flow;
                    }
                }
                share[v] = (1.0 + dependency) / routes[v];
                through[v] += if v == source { 0.0 } else { dependency / 2.0 };
            }
            distance_sums.push(distance[..n].iter().sum::<usize>() as f64);
            diameter = diameter.max(distance[order[n - 1]]);
        }
        // By symmetry, one direction of an edge carries each pair of nodes once.
        let edges = (0..n).flat_map(|v| [(v, 1), (v, 2)]);
        let edges = edges.filter(|&(v, slot)| (v + 1..n).contains(&self.0[v][slot]));
        Paths {
            node_betweenness: through,
            edge_betweenness: edges.map(|(v, slot)| along[v][slot]).collect(),
            distance_sums,
            diameter,
            girth: if girth == UNSEEN { 0 } else { girth },
        }
    }

    /// The backbone is a path, so a node cuts the graph unless a pair spans it.
    fn articulation_points(&self) -> usize {
        let (n, mut reach) = (self.0.len(), 0);
        let cuts = (0..n - 1).filter(|&v| {
            let cuts = v > 0 && reach <= v;
            reach = self.neighbours(v).fold(reach, usize::max);
            cuts
        });
        cuts.count()
    }

    /// The 2-core runs from the first paired base to the last. There is no 3-core, since the first
    /// base of any subgraph has at most two neighbours in it.
    fn coreness(&self) -> Vec<f64> {
        let n = self.0.len();
        let first = self.0.iter().position(|links| links[2] < n).unwrap_or(n);
        let last = self.0.iter().rposition(|links| links[2] < n).unwrap_or(0);
        let core = |v| if first <= v && v <= last { 2.0 } else { 1.0 };
        (0..n).map(core).collect()
    }

    fn constraint(&self, v: usize) -> f64 {
        let tie = |w| {
            let indirect: f64 = self.shared(v, w).map(|q| self.degree(q).recip()).sum();
            (1.0 + indirect) / self.degree(v)
        };
        self.neighbours(v).map(|w| tie(w) * tie(w)).sum()
    }
}

fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|x| (x - mean) * (x - mean)).sum();
    (mean, squares / (values.len() - 1).max(1) as f64)
}

/// The properties' names, in the paper's order.
pub fn names() -> [&'static str; 20] {
    let (length, levels) = (2, Vec::new());
    named_properties(&Structure { length, levels }).map(|(name, _)| name)
}

/// Their values, in time quadratic in the length. Under two bases, all are 0.
pub fn properties(structure: &Structure) -> [f64; 20] {
    match structure.length {
        0 | 1 => [0.0; 20],
        _ => named_properties(structure).map(|(_, value)| value),
    }
}

fn named_properties(structure: &Structure) -> [(&'static str, f64); 20] {
    let graph = Graph::new(structure);
    let (nodes, n) = (0..structure.length, structure.length as f64);
    let each = |value: &dyn Fn(usize) -> f64| nodes.clone().map(value).collect::<Vec<f64>>();
    let total = |value: &dyn Fn(usize) -> f64| nodes.clone().map(value).sum::<f64>();
    let paths = graph.paths();
    let node = mean_and_variance(&paths.node_betweenness);
    let edge = mean_and_variance(&paths.edge_betweenness);
    let closeness = mean_and_variance(&each(&|v| (n - 1.0) / paths.distance_sums[v]));
    let constraint = mean_and_variance(&each(&|v| graph.constraint(v)));
    let cores = graph.coreness();
    let coreness = mean_and_variance(&cores);
    let distances = total(&|v| paths.distance_sums[v]);
    let degrees = total(&|v| graph.degree(v));
    let triples = total(&|v| graph.degree(v) * (graph.degree(v) - 1.0));
    let closed = total(&|v| graph.neighbours(v).flat_map(|w| graph.shared(v, w)).count() as f64);
    [
        ("articulation_points", graph.articulation_points() as f64),
        ("avg_path_length", distances / (n * (n - 1.0))),
        ("mean_node_betweenness", node.0),
        ("var_node_betweenness", node.1),
        ("mean_edge_betweenness", edge.0),
        ("var_edge_betweenness", edge.1),
        ("mean_cocitation", triples / (n * n)),
        ("mean_bibcoupling", triples / (n * n)),
        ("mean_closeness", closeness.0),
        ("var_closeness", closeness.1),
        ("mean_constraint", constraint.0),
        ("var_constraint", constraint.1),
        ("mean_degree", degrees / n),
        ("diameter", paths.diameter as f64),
        ("girth", paths.girth as f64),
        ("mean_coreness", coreness.0),
        ("var_coreness", coreness.1),
        ("max_coreness", cores.into_iter().fold(0.0, f64::max)),
        ("density", degrees / (n * (n - 1.0))),
        ("transitivity", closed / triples.max(1.0)),
    ]
}
