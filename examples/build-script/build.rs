//! Compiles the kernel when the crate is built, so that the program itself needs no compiler.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut options = vulcl::Options::default();
    options.target = vulcl::Target::preset("vulkan1.1").ok_or("no such preset")?;
    options.defines.push("POWER=2".into());

    let output = vulcl::compile(&[vulcl::Source::file("src/power.cl")?], &options)?;
    for file in &output.dependencies {
        println!("cargo::rerun-if-changed={}", file.display());
    }
    for warning in &output.warnings {
        warning.to_string().lines().for_each(|line| println!("cargo::warning={line}"));
    }
    std::fs::write(std::env::var("OUT_DIR")? + "/power.spv", output.to_bytes())?;
    Ok(())
}
