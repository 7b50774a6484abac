//! The commands that use a device or a finished module: `run`, `devices` and `reflect`.

mod array;
mod devices;
mod expect;
mod files;
mod launch;
mod number;
mod reflect;
mod results;
mod run;
mod syntax;

use std::io::Read;
use std::path::Path;
use std::process::ExitCode;

use vulcl::{Diagnostic, ErrorKind, Severity};

pub use devices::{DevicesArgs, devices};
pub use reflect::{ReflectArgs, clspv_reflection, reflect};
pub use run::{RunArgs, run};

const MAX_STREAM_BYTES: u64 = 128 << 20;

/// Why a command stopped.
#[derive(Debug)]
enum Failure {
    /// A cause for the user, in a line or a few.
    Message(String),
    /// The compiler has printed its diagnostics.
    Reported(ExitCode),
}

type Result<T> = std::result::Result<T, Failure>;

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        let text = error.to_string();
        Self::Message(text.strip_prefix("error: ").unwrap_or(&text).trim_end().into())
    }
}

fn fail<T>(message: impl Into<String>) -> Result<T> {
    Err(Failure::Message(message.into()))
}

/// Says where a failure arose.
trait Context<T> {
    fn within(self, place: impl std::fmt::Display) -> Result<T>;
}

impl<T, E: Into<Failure>> Context<T> for std::result::Result<T, E> {
    fn within(self, place: impl std::fmt::Display) -> Result<T> {
        self.map_err(|error| match error.into() {
            Failure::Message(message) => Failure::Message(format!("{place}: {message}")),
            reported => reported,
        })
    }
}

fn say(severity: Severity, message: &str) {
    let mut diagnostic = Diagnostic::error(ErrorKind::File, message);
    diagnostic.severity = severity;
    crate::cli::Reporter::default().print(&[diagnostic]);
}

fn finish(result: Result<()>, status: u8) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Reported(status)) => status,
        Err(Failure::Message(message)) => {
            say(Severity::Error, &message);
            status.into()
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
        // A stream may never end.
        let limit = if file.metadata()?.is_file() { array::MAX_BYTES as u64 } else { MAX_STREAM_BYTES };
        match file.take(limit + 1).read_to_end(&mut bytes)? as u64 {
            size if size > limit => fail(format!("it is past the limit of {limit} bytes")),
            _ => Ok(bytes),
        }
    };
    read().within(format!("cannot read '{}'", path.display()))
}

/// Reads one of our JSON formats, naming the file and line of a fault.
fn read_json<T>(
    path: &Path,
    parse: impl Fn(&[u8]) -> std::result::Result<T, vulcl_reflection::JsonError>,
) -> Result<T> {
    parse(&read(path)?).or_else(|error| fail(format!("{}:{error}", path.display())))
}

fn read_module(path: &Path) -> Result<Vec<u32>> {
    vulcl_reflection::words_from_bytes(&read(path)?).within(path.display())
}

fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    Ok(crate::cli::output::write(path, bytes.as_ref())?)
}

fn print(text: impl AsRef<[u8]>) -> Result<()> {
    write(Path::new("-"), text)
}

/// Rows with their columns aligned.
fn table(rows: &[Vec<String>]) -> String {
    let width = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells: Vec<_> = row
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| format!("{cell}{}", " ".repeat(width - cell.chars().count())))
            .collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}
