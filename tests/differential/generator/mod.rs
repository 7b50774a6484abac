//! Writes random kernels whose results OpenCL C defines.
//!
//! Expressions have no effects, and signed arithmetic goes through unsigned types. Memory is *arenas* of 64
//! initialised bytes that one work-item owns. Every pointer value lies in the bytes 16..48 of an arena and
//! every access within 16 bytes of its pointer, so pointers can be mixed freely. Loops have small bounds, and
//! each `goto` spends fuel. A statement is one line, and the program stays well defined without it.
//!
//! Each program turns on only some [`Features`]: a compiler takes its fast paths when the rest is absent.

mod functions;
mod memory;
mod statements;
mod types;
mod values;

use crate::Program;
use fastrand::Rng;
use functions::{Helper, Scope};
use std::collections::BTreeSet;
use types::{Int, Layout, Record, Space};

struct Features {
    /// Clang has the newer `__builtin_elementwise_*` and `__builtin_reduce_*`.
    recent_clang: bool,
    spaces: Vec<Space>,
    ints: Vec<Int>,
    vectors: bool,
    floats: bool,
    doubles: bool,
    builtins: bool,
    /// Pointers go through integers and memory.
    escapes: bool,
    unaligned: bool,
    copies: bool,
    atomics: bool,
    gotos: bool,
    barriers: bool,
    program_scope: bool,
    aliased: bool,
    /// The chances, in per cent, that an access has the type `usual`, and that an index is a constant.
    conformity: u32,
    constancy: u32,
    usual: Int,
}

struct Generator {
    rng: Rng,
    /// What the names at program scope start with.
    prefix: String,
    features: Features,
    typedefs: BTreeSet<String>,
    layouts: Vec<Layout>,
    record: Option<Record>,
    helpers: Vec<Helper>,
    scope: Scope,
    text: String,
}

pub fn program(seed: u64, recent_clang: bool) -> Program {
    let mut rng = Rng::with_seed(seed);
    let features = Features::new(&mut rng, recent_clang);
    let kernel = format!("p{seed}{}", if features.aliased { "_aliased" } else { "" });
    let (typedefs, layouts, record, helpers, scope, text) = Default::default();
    let prefix = format!("p{seed}_");
    let mut g = Generator { rng, prefix, features, typedefs, layouts, record, helpers, scope, text };
    g.define_layouts();
    g.define_record();
    g.define_variables();
    (0..g.rng.u32(..3)).for_each(|_| g.define_helper());
    // A second kernel is not run, but shares the helpers.
    let mut kernels = vec![kernel.clone()];
    kernels.extend((!g.helpers.is_empty() && g.chance(30)).then(|| format!("other_{kernel}")));
    g.rng.shuffle(&mut kernels);
    kernels.iter().for_each(|name| g.define_kernel(name));
    Program { kernel, source: g.typedefs.into_iter().collect::<String>() + &g.text, is_ir: false }
}

impl Features {
    fn new(rng: &mut Rng, recent_clang: bool) -> Features {
        let mut spaces = vec![[Space::Global, Space::Local, Space::Private][rng.usize(..3)]];
        for space in [Space::Global, Space::Local, Space::Private, Space::Constant, Space::Generic] {
            if !spaces.contains(&space) && rng.u8(..3) == 0 {
                spaces.push(space);
            }
        }
        let mut widths = vec![32];
        widths.extend([8, 16, 64].into_iter().filter(|_| rng.u8(..3) > 0));
        let usual = Int::scalar(widths[rng.usize(..widths.len())], false);
        if rng.u8(..4) == 0 {
            widths.push([3, 12, 24, 33, 48, 65, 96, 128][rng.usize(..8)]);
        }
        let ints = widths.iter().flat_map(|&bits| [false, true].map(|signed| Int::scalar(bits, signed)));
        let (conformity, constancy) = ([0, 50, 90][rng.usize(..3)], [10, 40, 100][rng.usize(..3)]);
        let mut one_in = |count: u8| rng.u8(..count) == 0;
        Features {
            recent_clang,
            spaces,
            ints: ints.collect(),
            vectors: one_in(2),
            floats: one_in(3),
            doubles: one_in(3),
            builtins: one_in(2),
            escapes: one_in(2),
            unaligned: one_in(3),
            copies: one_in(2),
            atomics: one_in(5),
            gotos: one_in(3),
            barriers: one_in(3),
            program_scope: one_in(4),
            aliased: one_in(3),
            conformity,
            constancy,
            usual,
        }
    }
}

impl Generator {
    fn chance(&mut self, per_cent: u32) -> bool {
        self.rng.u32(..100) < per_cent
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }
}
