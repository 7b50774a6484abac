//! Source locations.

use crate::SourceLocation;

/// Where an instruction came from: 0 if unknown, else one more than its index in [`DebugInfo::locations`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Loc(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// An index into [`DebugInfo::files`].
    pub file: u32,
    pub line: u32,
    pub column: u32,
    /// The call that this code was inlined into.
    pub inlined_at: Loc,
}

#[derive(Clone, Debug, Default)]
pub struct DebugInfo {
    pub files: Vec<String>,
    pub locations: Vec<Location>,
}

impl DebugInfo {
    pub fn location(&self, loc: Loc) -> Option<&Location> {
        self.locations.get((loc.0 as usize).checked_sub(1)?)
    }

    /// The place to name in a diagnostic.
    pub fn source(&self, loc: Loc) -> Option<SourceLocation> {
        let Location { file, line, column, .. } = *self.location(loc)?;
        Some(SourceLocation { file: self.files[file as usize].clone(), line, column })
    }
}
