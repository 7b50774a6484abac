//! Random control-flow graphs, and what running one must give. The compiler's execution tests use them too.
//!
//! Each node mixes its number and the result of one of its dominators into a hash, so a lane's last hash stands
//! for its whole path. A node's first edge leads forwards, and is the only one taken once the fuel is spent.

use fastrand::Rng;

pub const FUEL: u32 = 60;
pub const MULTIPLIER: u32 = 0x9E37_79B1;

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// With none it returns.
    pub targets: Vec<usize>,
    /// The dominator whose result it reads.
    pub reads: Option<usize>,
    /// How many times it multiplies the hash.
    pub length: u32,
    /// Each edge adds its own index to the hash.
    pub marks_edges: bool,
    /// It asks which lanes are running it.
    pub convergent: bool,
    /// All lanes come to it equally often, and leave it the same way.
    pub uniform: bool,
}

#[derive(Debug)]
pub struct Graph {
    /// The first is the entry.
    pub nodes: Vec<Node>,
}

/// One lane's visit to a node.
pub struct Visit {
    pub node: usize,
    /// How many uniform nodes it has passed.
    #[allow(dead_code, reason = "only one of the users looks at it")]
    pub ticks: u32,
}

/// For each node, which nodes dominate it.
pub fn dominators(edges: &[Vec<usize>]) -> Vec<Vec<bool>> {
    let count = edges.len();
    let without: Vec<_> = (0..count).map(|removed| reached(edges, &[0], |node| node != removed)).collect();
    (0..count).map(|node| without.iter().map(|reached| !reached[node]).collect()).collect()
}

/// The nodes on paths that begin at one of `starts` and have only `allowed` nodes.
pub fn reached(edges: &[Vec<usize>], starts: &[usize], allowed: impl Fn(usize) -> bool) -> Vec<bool> {
    let (mut seen, mut stack) = (vec![false; edges.len()], starts.to_vec());
    while let Some(node) = stack.pop() {
        if allowed(node) && !std::mem::replace(&mut seen[node], true) {
            stack.extend(&edges[node]);
        }
    }
    seen
}

/// The edges of a graph in which every node is reachable. Unless `returns_early`, only the last has none.
fn edges(rng: &mut Rng, count: usize, returns_early: bool) -> Vec<Vec<usize>> {
    let last = count - 1;
    // Most edges of one graph are of one style, which makes deep nests and long runs of exits.
    let (style, stray) = (rng.u8(..4), rng.f32().powi(3));
    let (switches, jumps) = (rng.f32() / 4.0, rng.f32() / 2.0);
    let forward = |rng: &mut Rng, from: usize| {
        let to = match if rng.f32() < stray { rng.u8(..4) } else { style } {
            0 => from + rng.usize(1..5),
            1 => last - from,
            2 => last.saturating_sub(rng.usize(..3)),
            _ => rng.usize(from..=last),
        };
        to.clamp(from + 1, last)
    };
    let mut edges = vec![Vec::new(); count];
    for (from, targets) in edges.iter_mut().enumerate().take(last) {
        if returns_early && from > 0 && rng.f32() < stray / 8.0 {
            continue;
        }
        let others = if rng.f32() < switches { rng.usize(2..7) } else { usize::from(rng.f32() > jumps) };
        targets.push(if rng.f32() < stray { forward(rng, from) } else { from + 1 });
        targets.extend((0..others).map(|_| forward(rng, from)));
    }
    for node in 1..count {
        if !edges.iter().any(|targets| targets.contains(&node)) {
            let sources: Vec<_> = (0..node).rev().filter(|&from| !edges[from].is_empty()).take(3).collect();
            edges[sources[rng.usize(..sources.len())]].push(node);
        }
    }
    let (dominators, reducible, share) = (dominators(&edges), rng.bool(), rng.f32().powi(2) / 2.0);
    for (from, targets) in edges.iter_mut().enumerate().skip(1) {
        while !targets.is_empty() && rng.f32() < share {
            let mut choices = (1..=from).rev().filter(|&to| !reducible || dominators[from][to]);
            let to = choices.nth(rng.usize(..from) >> rng.u8(..5)).unwrap_or(from);
            targets.push(to);
        }
    }
    edges
}

impl Graph {
    /// A graph of up to `size` nodes, in which lanes part anywhere.
    pub fn divergent(rng: &mut Rng, size: usize) -> Graph {
        let count = rng.usize(2..=size);
        let nodes = edges(rng, count, true).into_iter().map(|targets| Node { targets, ..Node::default() });
        Graph::fill(rng, nodes.collect())
    }

    /// A graph that all lanes walk alike, with a small divergent graph before each of its nodes.
    pub fn uniform(rng: &mut Rng, size: usize) -> Graph {
        let count = rng.usize(2..=size);
        let (mut nodes, mut starts) = (Vec::new(), Vec::new());
        for targets in edges(rng, count, true) {
            let (start, count) = (nodes.len(), rng.usize(1..7));
            starts.push(start);
            let inner = edges(rng, count, false).into_iter().take(count - 1);
            nodes.extend(inner.map(|targets| Node {
                targets: targets.iter().map(|to| start + to).collect(),
                ..Node::default()
            }));
            nodes.push(Node { targets, uniform: true, ..Node::default() });
        }
        let outer_edges = nodes.iter_mut().filter(|node| node.uniform).flat_map(|node| &mut node.targets);
        outer_edges.for_each(|to| *to = starts[*to]);
        Graph::fill(rng, nodes)
    }

    fn fill(rng: &mut Rng, nodes: Vec<Node>) -> Graph {
        let mut graph = Graph { nodes };
        let (dominators, convergent) = (dominators(&graph.edges()), [0.0, 0.1, 0.6][rng.usize(..3)]);
        for (at, node) in graph.nodes.iter_mut().enumerate() {
            let above: Vec<_> = (0..at).filter(|&other| dominators[at][other]).collect();
            node.reads = if rng.bool() { above.last().copied() } else { rng.choice(above) };
            node.length = if rng.u8(..8) == 0 { 40 } else { 1 };
            node.marks_edges = rng.u8(..4) == 0;
            node.convergent = rng.f32() < convergent;
        }
        graph
    }

    pub fn edges(&self) -> Vec<Vec<usize>> {
        self.nodes.iter().map(|node| node.targets.clone()).collect()
    }

    /// The last hash and the path of a lane that starts with this hash.
    pub fn walk(&self, mut hash: u32) -> (u32, Vec<Visit>) {
        let (mut at, mut steps, mut ticks) = (0, 0, 0);
        let (mut results, mut path) = (vec![0; self.nodes.len()], Vec::new());
        loop {
            let node = &self.nodes[at];
            path.push(Visit { node: at, ticks });
            hash = hash.wrapping_add(at as u32) ^ node.reads.map_or(0, |other| results[other] >> 7);
            hash = hash.wrapping_mul(MULTIPLIER.wrapping_pow(node.length));
            results[at] = hash;
            let clock = if node.uniform { &mut ticks } else { &mut steps };
            *clock += 1;
            if node.targets.is_empty() {
                return (hash, path);
            }
            let noise = if node.uniform { clock.wrapping_mul(MULTIPLIER) } else { hash };
            let edge = if *clock < FUEL { (noise >> 16) % node.targets.len() as u32 } else { 0 };
            hash = hash.wrapping_add(if node.marks_edges { edge } else { 0 });
            at = node.targets[edge as usize];
        }
    }
}
