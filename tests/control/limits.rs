//! Programs at and past the limits of docs/limits.md.
