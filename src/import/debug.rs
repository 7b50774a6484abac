//! Reads source locations.

use crate::llvm::view::Val;
use crate::llvm::view::debug::Place;
use rustc_hash::FxHashMap;
use vulcl_passes::ir::{DebugInfo, Loc, Location};

#[derive(Default)]
pub(super) struct DebugReader<'m> {
    places: FxHashMap<Place<'m>, Loc>,
    files: FxHashMap<&'m [u8], u32>,
}

impl<'m> DebugReader<'m> {
    pub fn locate(&mut self, info: &mut DebugInfo, instruction: Val<'m>) -> Loc {
        Place::of(instruction).map_or_else(Loc::default, |place| self.intern(info, place))
    }

    fn intern(&mut self, info: &mut DebugInfo, place: Place<'m>) -> Loc {
        if let Some(&loc) = self.places.get(&place) {
            return loc;
        }
        let inlined_at = place.inlined_at().map_or_else(Loc::default, |call| self.intern(info, call));
        let file = *self.files.entry(place.file()).or_insert_with(|| {
            info.files.push(String::from_utf8_lossy(place.file()).into_owned());
            info.files.len() as u32 - 1
        });
        let (line, column) = place.line_and_column();
        info.locations.push(Location { file, line, column, inlined_at });
        let loc = Loc(info.locations.len() as u32);
        self.places.insert(place, loc);
        loc
    }
}
