//! The `vulcl` executable.

mod cli;
mod host;

/// LLVM leaves the C library's heap full of holes, which would scatter the passes' data over all of it.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::main()
}
