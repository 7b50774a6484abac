//! Each kind of control flow, and the form that it is given.

use crate::common::{compile, disassemble, load};
use crate::{GROUP, run};

/// What work-item `x` of a kernel in programs.cl must give.
type Expected = fn(u32) -> u32;

const KERNELS: &[(&str, Expected)] = &[
    ("irreducible", |x| (0..=x).rev().fold(0u32, |sum, x| if x % 2 == 0 { step(sum, 1) } else { sum ^ x })),
    ("duff", |x| (0..=x).fold(0, step)),
    ("far_exits", far_exits),
    ("fall_through", fall_through),
    ("switch_widths", switch_widths),
    ("endless_loops", |x| {
        let next = |&n: &u32| (n != 1).then_some(if n % 2 == 1 { 3 * n + 1 } else { n / 2 });
        std::iter::successors(Some(x + 1), next).count() as u32 - 1
    }),
    ("unreachable", |x| (0..x).fold(x, |x, i| [x + 5, x * 2, x ^ 1][i as usize % 3])),
    ("barrier_loop", |id| {
        let held = |round| (id + round) % GROUP;
        let skipped = (0..=5).filter(|&round| held(round) >= id).count();
        held(5) + 1000 * (skipped + 100 * (1..=5).filter(|&round| held(round) % 2 == 0).count()) as u32
    }),
    ("kernel_calls", |x| {
        let add = |x: u32, amount| if x.is_multiple_of(3) { x } else { x + amount };
        if add(x, 1) % 2 == 1 { add(add(x, 1), 100) } else { add(x, 1) }
    }),
    ("kept_calls", |x| {
        let least_factor = |n: u32| (2..n).find(|i| n.is_multiple_of(*i)).unwrap_or(n);
        least_factor(GROUP - 1 - x) + 100 * least_factor(x).saturating_sub(2)
    }),
    ("reconvergence", |x| if x > 5 && x % 2 == 1 { 51 } else { x + 1 }),
];

fn step(sum: u32, term: u32) -> u32 {
    sum.wrapping_mul(3).wrapping_add(term)
}

fn far_exits(x: u32) -> u32 {
    let mut sum = 0;
    'next: for i in 0..x {
        for (j, k) in (0..x % 5).flat_map(|j| (0..x % 7).map(move |k| (j, k))) {
            sum += i + j * k;
            match sum {
                _ if sum % 11 == 10 => continue 'next,
                _ if sum % 53 == 52 => return sum,
                301.. => return !sum,
                _ => {}
            }
        }
        sum += 7;
    }
    sum + 1000
}

fn fall_through(x: u32) -> u32 {
    let round = |sum: u64, i: u64| match sum % 6 {
        4 => (((sum + 3) * 5) ^ 9) + i,
        5 => ((sum * 5) ^ 9) + i,
        0 => (sum ^ 9) + i,
        2 => sum + 1,
        3 if i % 2 == 1 => sum + i,
        _ => sum + 10 + i,
    };
    (0..x).fold(x, |sum, i| round(sum.into(), i.into()) as u32)
}

fn switch_widths(x: u32) -> u32 {
    let sum = match x % 16 {
        8 => 3 + 200,
        15 => 2 + 300,
        0 | 7 => x,
        _ => 0,
    };
    match (x % 4, x / 16) {
        (0, 0) => sum + 1000,
        (1, 0) => sum + 6000,
        (1, 1) => sum + 4000,
        (0, 1) => sum * 9,
        _ => sum,
    }
}

#[test]
fn every_kind_gives_the_right_values() {
    let ids: Vec<u32> = (0..GROUP).collect();
    for flags in ["", "-O0", "-g", "-int8=0", "-arch=spir64", "--check=bounds --zero-init-local"] {
        let module = load(include_str!("programs.cl"), &format!("-w -cl-std=CL3.0 {flags}"));
        for &(kernel, expected) in KERNELS {
            let expected: Vec<_> = ids.iter().copied().map(expected).collect();
            assert_eq!(run(&module, kernel, &ids), expected, "{kernel} with '{flags}'");
        }
    }
}

/// How deeply the constructs of a kernel with this body nest, and how many phis choose among constants alone.
fn depth_and_selectors(body: &str) -> (usize, usize) {
    let source = format!("kernel void k(global volatile uint *p, uint n) {{ {body} }}");
    let (mut open, mut depth, mut selectors) = (Vec::new(), 0, 0);
    let text = disassemble(&compile(source, ""));
    for words in text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()) {
        match words[..] {
            ["OpSelectionMerge" | "OpLoopMerge", merge, ..] => open.push(merge),
            [label, "=", "OpLabel"] => open.retain(|&merge| merge != label),
            [_, "=", "OpPhi", _, ref pairs @ ..] => {
                selectors += usize::from(pairs.iter().step_by(2).all(|value| value.starts_with("%uint_")));
            }
            _ => {}
        }
        depth = depth.max(open.len());
    }
    (depth, selectors)
}

#[test]
fn long_runs_stay_flat() {
    let run = |line: fn(u32) -> String| (0..200).map(line).collect::<String>();
    let exits = run(|i| format!("if (p[{i}] == n) return; p[n] += {i};"));
    let choices = run(|i| format!("if (p[{i}] == n) p[n] += {i}; else "));
    let breaks = run(|i| format!("if (p[{i}] == n) break; if (p[n] == {i}) continue;"));
    assert_eq!(depth_and_selectors(&exits), (1, 0));
    assert_eq!(depth_and_selectors(&format!("{choices} p[1]; p[0] = n;")), (2, 0));
    assert_eq!(depth_and_selectors(&format!("while (p[n]) {{ {breaks} p[n]++; }} p[0] = n;")), (1, 0));
}

#[test]
fn only_an_exit_through_several_loops_needs_a_selector() {
    let selectors = |body| depth_and_selectors(body).1;
    assert_eq!(selectors("if (p[0] && p[1] || p[2]) p[3]++; else p[4] = n; p[5] = n;"), 0);
    assert_eq!(
        selectors("while (p[0]) { if (p[1]) { p[2]++; break; } if (p[3]) return; p[4]++; } p[5] = n;"),
        0
    );
    assert_eq!(
        selectors("switch (n) { case 1: p[0]++; case 2: p[1]++; break; case 7: p[2]++; } p[3] = n;"),
        0
    );
    assert_eq!(
        selectors("do { do { if (p[0]) goto out; } while (p[1]); p[2]++; } while (p[3]); out: p[4] = n;"),
        1
    );
}

/// Deeper than lavapipe can follow, which gives wrong values without a word.
#[test]
fn a_tall_nest_is_laid_out_flat() {
    let open: String = (0..120).map(|i| format!("if (p[n] * 4 > {i}) {{ p[n + 32] += {i};")).collect();
    let body = open + &"p[n + 32] *= 3; }".repeat(120);
    assert!(depth_and_selectors(&body).0 < 30);
    let source = format!("kernel void k(global volatile uint *p) {{ uint n = get_local_id(0); {body} }}");
    let expected = |x: u32| (0..120.min(4 * x)).sum::<u32>().wrapping_mul(3u32.wrapping_pow(120.min(4 * x)));
    let data: Vec<u32> = (0..GROUP).chain([0; GROUP as usize]).collect();
    assert_eq!(
        run(&load(source, ""), "k", &data)[GROUP as usize..],
        Vec::from_iter((0..GROUP).map(expected))
    );
}
