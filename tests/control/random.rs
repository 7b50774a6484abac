//! The structurizer's random graphs as `goto` programs, through the whole compiler. `GRAPHS` sets how many
//! modules each test tries.

use crate::common::{device, load};
use crate::graph::{FUEL, Graph, MULTIPLIER};
use crate::{GROUP, run};
use fastrand::Rng;

/// A kernel that replaces each seed with its last hash. After those it stores, summed over the uniform nodes, the
/// sub-group's size by a reduction and a neighbour's clock by way of a barrier.
fn source(name: usize, graph: &Graph) -> String {
    let mut lines = vec![format!(
        "kernel void k{name}(global uint *data) {{
            local uint clocks[{GROUP}];
            uint id = get_local_id(0), hash = data[id], steps = 0, ticks = 0, met = 0, edge;"
    )];
    lines.extend((0..graph.nodes.len()).map(|at| format!("uint result{at};")));
    for (at, node) in graph.nodes.iter().enumerate() {
        lines.push(format!("n{at}:"));
        if node.convergent && node.uniform {
            lines.push(match at % 2 {
                0 => "met += sub_group_reduce_add(1u);".into(),
                _ => format!(
                    "clocks[id] = ticks; barrier(CLK_LOCAL_MEM_FENCE);
                    met += clocks[{GROUP} - 1 - id]; barrier(CLK_LOCAL_MEM_FENCE);"
                ),
            });
        }
        let read = node.reads.map_or("0".into(), |other| format!("result{other} >> 7"));
        let factor = MULTIPLIER.wrapping_pow(node.length);
        lines.push(format!("result{at} = hash = (hash + {at} ^ {read}) * {factor}u;"));
        let (clock, noise) =
            if node.uniform { ("ticks", format!("ticks * {MULTIPLIER}u")) } else { ("steps", "hash".into()) };
        let Some(first) = node.targets.first() else {
            lines.push(format!("data[id] = hash; data[{GROUP} + id] = met; return;"));
            continue;
        };
        lines.push(format!("edge = ++{clock} < {FUEL} ? ({noise} >> 16) % {} : 0;", node.targets.len()));
        lines.push("switch (edge) {".into());
        for (edge, to) in node.targets.iter().enumerate().skip(1) {
            lines.push(format!(
                "case {edge}: hash += {}; goto n{to};",
                if node.marks_edges { edge } else { 0 }
            ));
        }
        lines.push(format!("default: goto n{first}; }}"));
    }
    lines.join("\n") + "}\n"
}

fn try_graphs(make: fn(&mut Rng) -> Graph) {
    let subgroup = device().info().subgroup_size.min(GROUP);
    for seed in 0..std::env::var("GRAPHS").map_or(4, |count| count.parse().unwrap()) {
        let mut rng = Rng::with_seed(seed);
        let graphs = [(); 10].map(|()| make(&mut rng));
        let sources: Vec<_> = graphs.iter().enumerate().map(|(name, graph)| source(name, graph)).collect();
        let module = load(sources.concat(), ["-w -cl-std=CL3.0 -O0", "-w -cl-std=CL3.0"][seed as usize % 2]);
        for (name, graph) in graphs.iter().enumerate() {
            let seeds: Vec<u32> = (0..2 * GROUP).map(|_| rng.u32(..)).collect();
            let walk = |&start: &u32| {
                let (hash, path) = graph.walk(start);
                let asks = |node: usize| graph.nodes[node].convergent && graph.nodes[node].uniform;
                let answers = path.iter().filter(|visit| asks(visit.node));
                (
                    hash,
                    answers
                        .map(|visit| if visit.node % 2 == 0 { subgroup } else { visit.ticks })
                        .sum::<u32>(),
                )
            };
            let (hashes, met): (Vec<_>, Vec<_>) = seeds[..GROUP as usize].iter().map(walk).unzip();
            let got = run(&module, &format!("k{name}"), &seeds);
            assert_eq!(got, [hashes, met].concat(), "seed {seed}:\n{}", sources[name]);
        }
    }
}

#[test]
fn divergent_graphs() {
    if crate::common::skip_on_old_driver("a right translation of tangled, divergent loops") {
        return;
    }
    try_graphs(|rng| Graph::divergent(rng, 40));
}

#[test]
fn barriers_and_reductions_in_uniform_graphs() {
    try_graphs(|rng| Graph::uniform(rng, 8));
}
