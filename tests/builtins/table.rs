//! Checks many pure functions in one kernel, each on the same seeded samples of its operand types.

use crate::number::{Type, all_types};

const SAMPLES: usize = 256;
const LENGTHS: [usize; 6] = [1, 2, 3, 4, 8, 16];
/// Drivers compile large kernels slowly.
const CASES_PER_KERNEL: usize = 100;

/// The expected bits for some operands; `None` where the result is undefined.
type Reference = Box<dyn Fn(&[u64]) -> Option<u64>>;

struct Case {
    expression: String,
    lanes: usize,
    operands: Vec<Type>,
    result: Type,
    /// How many bit patterns the result may be off by.
    tolerance: u64,
    reference: Reference,
}

#[derive(Default)]
pub struct Table {
    cases: Vec<Case>,
}

impl Table {
    /// Adds an expression in `$0`, `$1`, ... and `#`, the vector length. Cases take the lengths in turn.
    /// The arrays `own`, `shared` and `spare` have 16 words for each work-item `i`, one in each address space.
    pub fn any_length(
        &mut self,
        expression: &str,
        operands: &[Type],
        result: Type,
        reference: impl Fn(&[u64]) -> Option<u64> + 'static,
    ) {
        let index = self.cases.len();
        self.scalar(expression, operands, result, reference);
        // Skewed, so that families whose size is a multiple of the number of lengths see them all.
        self.cases[index].lanes = LENGTHS[(index + index / 7) % LENGTHS.len()];
    }

    /// Adds an expression whose operands and result are scalars.
    pub fn scalar(
        &mut self,
        expression: &str,
        operands: &[Type],
        result: Type,
        reference: impl Fn(&[u64]) -> Option<u64> + 'static,
    ) {
        let (expression, operands, reference) =
            (expression.to_owned(), operands.to_vec(), Box::new(reference));
        self.cases.push(Case { expression, lanes: 1, operands, result, tolerance: 0, reference });
    }

    /// Lets the last case be off by this many units in the last place.
    pub fn within(&mut self, tolerance: u64) {
        self.cases.last_mut().expect("a case was added").tolerance = tolerance;
    }

    pub fn check(&self, options: &str) {
        let mut random = fastrand::Rng::with_seed(4);
        let inputs: Vec<u64> =
            all_types().flat_map(|ty| [ty; SAMPLES]).map(|ty| ty.sample(&mut random)).collect();
        let mut failures = Vec::new();
        for cases in self.cases.chunks(CASES_PER_KERNEL) {
            let body: String = cases.iter().enumerate().map(|(row, case)| case.statement(row)).collect();
            let source = format!(
                "kernel void test(global const ulong *in, global ulong *out) {{
                   uint i = get_global_id(0);
                   ulong own[16] __attribute__((aligned(128)));
                   local ulong shared[16 * 64] __attribute__((aligned(128)));
                   global ulong *spare = out + {} * {SAMPLES};
                   {body}}}",
                cases.len()
            );
            let words = (cases.len() + 16) * SAMPLES;
            let outputs = crate::run(&source, options, [SAMPLES, 1], [64, 1], &inputs, words);
            for (case, outputs) in std::iter::zip(cases, outputs.chunks(SAMPLES)) {
                failures.extend(case.first_failure(&inputs, outputs));
            }
        }
        assert!(failures.is_empty(), "{} wrong with `{options}`:\n{}", failures.len(), failures.join("\n"));
    }
}

/// Where a type's samples start, and how far along them an operand is from the first.
fn place(ty: Type, operand: usize) -> (usize, usize) {
    (all_types().position(|other| other == ty).expect("every type is listed") * SAMPLES, operand * 37)
}

impl Case {
    /// Checks the last lane. The others hold the samples that follow, so a mix-up shows.
    fn statement(&self, row: usize) -> String {
        let length = if self.lanes == 1 { String::new() } else { self.lanes.to_string() };
        let mut expression = self.expression.replace('#', &length);
        for (operand, &ty) in self.operands.iter().enumerate() {
            let (start, shift) = place(ty, operand);
            let lanes = (0..self.lanes)
                .rev()
                .map(|lane| ty.unpack(&format!("in[{start} + (i + {}) % {SAMPLES}]", shift + lane)));
            let vector = format!("(({}{length})({}))", ty.name, lanes.collect::<Vec<_>>().join(", "));
            expression = expression.replace(&format!("${operand}"), &vector);
        }
        let lane = if self.lanes == 1 { String::new() } else { format!(".s{:x}", self.lanes - 1) };
        format!(" out[{} + i] = {};\n", row * SAMPLES, self.result.pack(&format!("({expression}){lane}")))
    }

    fn first_failure(&self, inputs: &[u64], outputs: &[u64]) -> Option<String> {
        let mut checked = 0;
        for (sample, &got) in outputs.iter().enumerate() {
            let places = self.operands.iter().enumerate().map(|(operand, &ty)| place(ty, operand));
            let operands: Vec<u64> =
                places.map(|(start, shift)| inputs[start + (sample + shift) % SAMPLES]).collect();
            let Some(expected) = (self.reference)(&operands) else { continue };
            // A device may flush subnormals. The accuracy tests judge those.
            let flushable = |ty: Type, bits| ty.bits > 16 && ty.is_subnormal(bits);
            if flushable(self.result, expected)
                || std::iter::zip(&self.operands, &operands).any(|(&ty, &bits)| flushable(ty, bits))
            {
                continue;
            }
            checked += 1;
            let both_nan = self.result.float(expected).is_nan() && self.result.float(got).is_nan();
            if expected.abs_diff(got) > self.tolerance && !both_nan {
                let types: Vec<_> = self.operands.iter().map(|ty| ty.name).collect();
                let Self { expression, lanes, .. } = self;
                return Some(format!(
                    "{expression} x{lanes} of {types:?} {operands:x?}: {got:#x}, not {expected:#x}"
                ));
            }
        }
        (checked == 0).then(|| format!("{}: no sample has a defined result", self.expression))
    }
}
