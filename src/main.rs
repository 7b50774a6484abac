//! The `vulcl` executable.

mod cli;
mod host;

fn main() -> std::process::ExitCode {
    cli::main()
}
