//! Work-group collectives, sub-groups and asynchronous copies.

use crate::number::{FLOAT, INT, INTEGERS, Type, all_types};

/// Each work-item's `x` of each type is a small integer, so that every order of operations is exact.
fn value(item: usize, ty: Type) -> i128 {
    (item as i128 * 7 + item as i128 / 13) % 5 - if ty.signed { 2 } else { 0 }
}

type Check = Box<dyn Fn(&Item<'_>) -> Option<u64>>;

/// What a check may know of the work-item whose result it judges.
struct Item<'a> {
    index: usize,
    lane: usize,
    /// The work-items of its sub-group that take part, with their lanes, in order.
    peers: &'a [(usize, usize)],
    width: usize,
}

impl Item<'_> {
    fn values(&self, ty: Type, lanes: impl Fn(usize) -> bool) -> Vec<i128> {
        self.peers.iter().filter(|(_, lane)| lanes(*lane)).map(|(index, _)| value(*index, ty)).collect()
    }
}

fn encode(ty: Type, value: i128) -> u64 {
    if ty.is_float() { ty.encode(value as f64, "") } else { ty.wrap(value) }
}

/// `None` for a float product of zero, whose sign this integer arithmetic does not know.
fn combine(operation: &str, ty: Type, values: &[i128]) -> Option<u64> {
    let values = values.iter().copied();
    Some(match operation {
        "add" => encode(ty, values.sum()),
        "mul" => Some(values.fold(1, i128::wrapping_mul))
            .filter(|&x| x != 0 || !ty.is_float())
            .map(|x| encode(ty, x))?,
        "min" => values.min().map_or(ty.encode(f64::INFINITY, ""), |x| encode(ty, x)),
        "max" => values.max().map_or(ty.encode(f64::NEG_INFINITY, ""), |x| encode(ty, x)),
        "and" => ty.wrap(values.fold(-1, |x, y| x & y)),
        "or" => ty.wrap(values.fold(0, |x, y| x | y)),
        _ => ty.wrap(values.fold(0, |x, y| x ^ y)),
    })
}

#[derive(Default)]
struct Checks(Vec<(String, Type, Check)>);

impl Checks {
    /// Adds an expression in `x`, both of type `ty`.
    fn add(
        &mut self,
        expression: impl Into<String>,
        ty: Type,
        check: impl Fn(&Item<'_>) -> Option<u64> + 'static,
    ) {
        self.0.push((expression.into(), ty, Box::new(check)));
    }

    /// Runs one work-group of `size`, in which each work-item `i` takes part unless `i % 7 == skipped`.
    fn run(&self, options: &str, size: [usize; 2], skipped: Option<usize>) {
        let count = size[0] * size[1];
        let mut source = String::from(
            "kernel void test(global const ulong *in, global ulong *out) {
               uint i = get_local_linear_id(), lane = get_sub_group_local_id();
               out[i] = get_sub_group_id() << 16 | get_sub_group_size() << 8 | lane;\n",
        );
        source.extend(skipped.map(|skipped| format!("if (i % 7 == {skipped}) return;\n")));
        for (row, (expression, ty, _)) in (1..).zip(&self.0) {
            let (name, offset, bits) = (ty.name, value(0, *ty), ty.pack(expression));
            source +=
                &format!("{{ {name} x = (int)in[i] + {offset}; out[{row} * {count} + i] = {bits}; }}\n");
        }
        let inputs: Vec<u64> = (0..count).map(|item| value(item, INTEGERS[1]) as u64).collect();
        let options = format!("-cl-std=CL3.0 {options}");
        let outputs = crate::run(&(source + "}"), &options, size, size, &inputs, count * (self.0.len() + 1));

        let (places, rows) = outputs.split_at(count);
        let lane = |item: usize| places[item] as usize & 255;
        let width = (0..count).map(lane).max().unwrap_or(0) + 1;
        let takes_part = |item: &usize| Some(item % 7) != skipped;
        let mut failures = std::collections::BTreeMap::new();
        for index in (0..count).filter(takes_part) {
            let members = (0..count).filter(|&other| places[other] >> 16 == places[index] >> 16);
            assert_eq!(members.clone().count() as u64, places[index] >> 8 & 255, "get_sub_group_size");
            let mut peers: Vec<_> = members.filter(takes_part).map(|other| (other, lane(other))).collect();
            peers.sort_by_key(|peer| peer.1);
            let item = Item { index, lane: lane(index), peers: &peers, width };
            for ((expression, ty, check), row) in std::iter::zip(&self.0, rows.chunks(count)) {
                if let Some(expected) = check(&item).filter(|&expected| expected != row[index]) {
                    let failure = format!("item {index} has {:#x}, not {expected:#x}", row[index]);
                    failures.entry((expression, ty.name)).or_insert(failure);
                }
            }
        }
        assert!(failures.is_empty(), "`{options}` on {size:?}: {failures:#?}");
    }
}

#[test]
fn work_group_collectives_at_any_size() {
    if crate::common::skip_on_old_driver("consistent sub-groups in two dimensions") {
        return;
    }
    for size in [[1, 1], [7, 3], [300, 2]] {
        let (mut checks, count) = (Checks::default(), size[0] * size[1]);
        for (index, ty) in all_types().filter(|ty| ty.bits > 16 || ty.is_float()).enumerate() {
            let kinds = [("reduce", None), ("scan_inclusive", Some(1)), ("scan_exclusive", Some(0))];
            // Each kind meets each operation, and each type.
            for ((kind, extra), operation) in
                std::iter::zip(kinds, ["add", "min", "max"].into_iter().cycle().skip(index))
            {
                checks.add(format!("work_group_{kind}_{operation}(x)"), ty, move |item| {
                    let items = 0..extra.map_or(count, |extra| item.index + extra);
                    combine(operation, ty, &items.map(|other| value(other, ty)).collect::<Vec<_>>())
                });
            }
            let broadcast = format!("work_group_broadcast(x, {}, {})", size[0] / 2, size[1] - 1);
            checks.add(broadcast, ty, move |_| Some(encode(ty, value(count - size[0] + size[0] / 2, ty))));
        }
        checks.add(format!("work_group_any(i == {})", count - 1), INT, |_| Some(1));
        checks.add(format!("work_group_all(i != {})", count - 1), INT, |_| Some(0));
        checks.run("", size, None);
    }
}

#[test]
fn sub_group_arithmetic_native_and_emulated() {
    let mut checks = Checks::default();
    for (index, ty) in all_types().enumerate() {
        let operations =
            &["add", "min", "max", "mul", "and", "or", "xor"][..if ty.is_float() { 4 } else { 7 }];
        for (turn, &operation) in operations.iter().enumerate() {
            type Includes = fn(usize, usize) -> bool;
            let kinds: [(&str, &str, Includes); 4] = [
                ("non_uniform_reduce", "", |_, _| true),
                ("non_uniform_scan_inclusive", "", |other, lane| other <= lane),
                ("non_uniform_scan_exclusive", "", |other, lane| other < lane),
                ("clustered_reduce", ", 4", |other, lane| other / 4 == lane / 4),
            ];
            let (kind, cluster, includes) = kinds[(index + turn) % 4];
            checks.add(format!("sub_group_{kind}_{operation}(x{cluster})"), ty, move |item| {
                combine(operation, ty, &item.values(ty, |other| includes(other, item.lane)))
            });
        }
    }
    checks.add("sub_group_non_uniform_scan_exclusive_logical_and(x + 2)", INT, |item| {
        Some(item.values(INT, |other| other < item.lane).iter().all(|&x| x != -2).into())
    });
    checks.add("sub_group_non_uniform_reduce_logical_xor(x)", INT, |item| {
        Some(item.values(INT, |_| true).iter().filter(|&&x| x != 0).count() as u64 % 2)
    });
    checks.run("", [67, 1], Some(3));
    checks.run("--target=tests/builtins/shuffles-only.json", [67, 1], Some(3));
}

#[test]
fn sub_group_shuffles_votes_and_ballots() {
    if crate::common::skip_on_old_driver("the means to run this kernel without a crash") {
        return;
    }
    let mut checks = Checks::default();
    type Source = fn(&Item<'_>) -> usize;
    let moves: [(&str, Source); 8] = [
        ("shuffle(x, lane / 2)", |item| item.lane / 2),
        ("shuffle_xor(x, 3)", |item| item.lane ^ 3),
        ("shuffle_up(x, 1)", |item| item.lane.wrapping_sub(1)),
        ("shuffle_down(x, 2)", |item| item.lane + 2),
        ("rotate(x, -1)", |item| (item.lane + item.width - 1) % item.width),
        ("clustered_rotate(x, 1, 4)", |item| item.lane / 4 * 4 + (item.lane + 1) % 4),
        ("non_uniform_broadcast(x, 2)", |_| 2),
        ("broadcast_first(x)", |item| item.peers[0].1),
    ];
    for (ty, (call, source)) in
        [INTEGERS[0], FLOAT, INTEGERS[6]].into_iter().flat_map(|ty| moves.map(|one| (ty, one)))
    {
        checks.add(format!("sub_group_{call}"), ty, move |item| {
            item.values(ty, |other| other == source(item)).first().map(|&x| encode(ty, x))
        });
    }
    type Tally = fn(&[usize], &Item<'_>) -> Option<usize>;
    let tallies: [(&str, Tally); 13] = [
        ("sub_group_elect()", |_, item| Some((item.lane == item.peers[0].1).into())),
        ("sub_group_non_uniform_any(x > 0)", |set, _| Some((!set.is_empty()).into())),
        ("sub_group_non_uniform_all(x > 0)", |set, item| Some((set.len() == item.peers.len()).into())),
        ("sub_group_non_uniform_all_equal(x > 0)", |set, item| {
            Some((set.len() % item.peers.len() == 0).into())
        }),
        ("sub_group_inverse_ballot(SET)", |set, item| Some(set.contains(&item.lane).into())),
        ("sub_group_ballot_bit_count(SET)", |set, _| Some(set.len())),
        ("sub_group_ballot_exclusive_scan(SET)", |set, item| {
            Some(set.partition_point(|&lane| lane < item.lane))
        }),
        ("sub_group_ballot_find_lsb(SET)", |set, _| set.first().copied()),
        ("sub_group_ballot_find_msb(SET)", |set, _| set.last().copied()),
        // Lanes that a last sub-group leaves empty count too.
        ("sub_group_ballot_bit_count((uint4)~0u)", |_, item| Some(item.width)),
        ("sub_group_ballot_find_msb((uint4)~0u)", |_, item| Some(item.width - 1)),
        ("sub_group_ballot_find_lsb(get_sub_group_eq_mask())", |_, item| Some(item.lane)),
        ("sub_group_ballot_find_lsb(SET & get_sub_group_gt_mask())", |set, item| {
            set.iter().copied().find(|&lane| lane > item.lane)
        }),
    ];
    for (expression, tally) in tallies {
        checks.add(expression.replace("SET", "sub_group_ballot(x > 0)"), INT, move |item| {
            let set: Vec<_> =
                item.peers.iter().filter(|peer| value(peer.0, INT) > 0).map(|peer| peer.1).collect();
            tally(&set, item).map(|result| result as u64)
        });
    }
    checks.run("", [131, 1], Some(0));
    checks.run(crate::EMULATED, [64, 2], None);
}

#[test]
fn asynchronous_copies_stride_on_the_global_side() {
    let source = "kernel void test(global const ulong *in, global ulong *out) {
        local ulong gathered[20];
        local ulong3 triples[2];
        event_t events[2];
        events[0] = async_work_group_strided_copy(gathered, in, 20, 3, 0);
        events[1] = async_work_group_copy(triples, (global const ulong3 *)in, 2, 0);
        prefetch(in, 60);
        wait_group_events(2, events);
        event_t event = async_work_group_strided_copy(out, gathered, 20, 2, 0);
        event = async_work_group_copy((global ulong3 *)(out + 40), triples, 2, event);
        wait_group_events(1, &event);
    }";
    let inputs: Vec<u64> = (100..160).collect();
    let expected: Vec<u64> = (0..20).flat_map(|at| [100 + 3 * at, 0]).chain(100..108).collect();
    for options in ["", "-cl-std=CL2.0 -arch=spir64"] {
        assert_eq!(crate::run(source, options, [3, 2], [3, 2], &inputs, 48), expected, "{options}");
    }
}
