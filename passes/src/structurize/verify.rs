//! Checks structured control flow, including what `spirv-val` cannot see.
//!
//! SPIR-V's rules, in the narrow form that the pass promises:
//! - Each construct is one stretch of the layout, from its header to just before its merge. A continue construct
//!   is one block, the loop's last, and only it leads back.
//! - An edge leaves a construct only for its merge, the innermost loop's merge or continue target, or the
//!   innermost switch's merge. A branch with no merge takes such a `break` or `continue` on one side.
//!
//! Invocations reconverge where the source does:
//! - Paths meet only at merges, continue targets and loop headers. So no case falls through, and an operation that
//!   post-dominates a branch lies at or after its merge.
//! - No convergent operation is in a continue construct, or in a loop on a path that must leave it.
//! - In a loop with a convergent operation, paths have met before the continue target.

use super::{Convergent, MAX_NESTING};
use crate::ir::{Block, EntitySet, Exit, Function, Merge, SecondaryMap};

#[derive(Clone, Copy)]
struct Loop {
    header: Block,
    merge: Block,
    continuing: Block,
}

/// The constructs around a block's terminator.
#[derive(Clone, Copy, Default)]
struct Around {
    merge: Option<Block>,
    switch_merge: Option<Block>,
    in_loop: Option<Loop>,
}

impl Around {
    fn is_break_or_continue(&self, to: Block) -> bool {
        self.switch_merge == Some(to) || self.in_loop.is_some_and(|it| to == it.merge || to == it.continuing)
    }
}

pub fn run(func: &Function, convergent: &Convergent) -> Result<(), String> {
    let mut stack: Vec<Around> = Vec::new();
    let mut loops: SecondaryMap<Block, Option<Loop>> = SecondaryMap::new();
    // Merges and continue targets; blocks already passed; and the construct that an ordinary block must be in.
    let (mut hubs, mut passed) = (EntitySet::new(), EntitySet::new());
    let mut entered: SecondaryMap<Block, Option<(Block, Option<Block>)>> = SecondaryMap::new();
    for &block in &func.layout {
        let fault = |what: &str| Err(format!("{block} {what}"));
        stack.pop_if(|around| around.merge == Some(block));
        let mut around = stack.last().copied().unwrap_or_default();
        let is_placed = match entered[block] {
            Some((_, merge)) => merge == around.merge,
            None => hubs.contains(block) || block == func.entry(),
        };
        if !passed.insert(block) || !is_placed {
            return fault("is out of place");
        }
        let term = &func[block].term;
        if let Some(construct) = func[block].merge {
            let (Merge::Selection { merge } | Merge::Loop { merge, .. }) = construct;
            around.merge = Some(merge);
            match (construct, &term.exit) {
                (Merge::Selection { .. }, Exit::Branch) => {}
                (Merge::Selection { .. }, Exit::Switch(_)) => around.switch_merge = Some(merge),
                (Merge::Loop { continuing, .. }, Exit::Jump | Exit::Branch) if hubs.insert(continuing) => {
                    (around.switch_merge, around.in_loop) =
                        (None, Some(Loop { header: block, merge, continuing }));
                }
                _ => return fault("cannot head its construct"),
            }
            stack.push(around);
            if !hubs.insert(merge) || entered[merge].is_some() || stack.len() > MAX_NESTING as usize {
                return fault("shares its merge, or is nested too deeply");
            }
        }
        loops[block] = around.in_loop;

        let is_selection = matches!(func[block].merge, Some(Merge::Selection { .. }));
        let is_whole = match term.exit {
            Exit::Branch if term.edges[0].to == term.edges[1].to => false,
            Exit::Branch => is_selection || func.successors(block).any(|to| around.is_break_or_continue(to)),
            Exit::Switch(_) => is_selection,
            _ => true,
        };
        if !is_whole {
            return fault("branches with no merge, or twice to one block");
        }
        if let Some(it) = around.in_loop.filter(|it| it.continuing == block) {
            let leads_back = func.successors(block).any(|to| to == it.header);
            let stays = func.successors(block).all(|to| to == it.header || to == it.merge);
            if !leads_back || !stays || around.merge != Some(it.merge) {
                return fault("is not a continue construct");
            }
            continue;
        }
        for to in func.successors(block) {
            let is_allowed = if hubs.contains(to) {
                around.merge == Some(to) || (!is_selection && around.is_break_or_continue(to))
            } else {
                entered[to].replace((block, around.merge)).is_none_or(|(other, _)| other == block)
            };
            if !is_allowed || passed.contains(to) {
                return fault(&format!("may not branch to {to}"));
            }
        }
    }
    if !stack.is_empty() {
        return Err("a construct has no end".into());
    }
    reconvergence(func, &loops, convergent)
}

fn reconvergence(
    func: &Function,
    loops: &SecondaryMap<Block, Option<Loop>>,
    convergent: &Convergent,
) -> Result<(), String> {
    // The blocks from which the innermost loop can go round again, and the loops that hold a convergent operation.
    let (mut repeats, mut convergent_loops) = (EntitySet::new(), EntitySet::new());
    let mut continues: SecondaryMap<Block, u32> = SecondaryMap::new();
    for &block in func.layout.iter().rev() {
        let Some(it) = loops[block] else { continue };
        let goes_on = |to: Block| match func[to].merge {
            _ if to == it.merge => false,
            Some(Merge::Loop { merge, .. }) => repeats.contains(merge),
            _ => repeats.contains(to),
        };
        if block == it.continuing || func.successors(block).any(goes_on) {
            repeats.insert(block);
        }
        continues[it.header] += u32::from(func.successors(block).any(|to| to == it.continuing));
        if convergent.block(func, block) {
            if block == it.continuing || !repeats.contains(block) {
                return Err(format!("the convergent operation in {block} belongs after a merge"));
            }
            convergent_loops.insert(it.header);
        }
        if block == it.header && convergent_loops.contains(block) {
            if continues[block] > 1 {
                return Err(format!("paths meet at the continue target of the convergent loop at {block}"));
            }
            if let Some(outer) = loops[it.merge] {
                if !repeats.contains(it.merge) {
                    return Err(format!("the convergent loop at {block} belongs after a merge"));
                }
                convergent_loops.insert(outer.header);
            }
        }
    }
    Ok(())
}
