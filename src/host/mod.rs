//! The commands that use a device: `run`, `devices` and `reflect`.
