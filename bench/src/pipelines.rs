//! How long the driver takes to turn modules into pipelines.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::Result;
use vulcl_runtime::Device;

use crate::Only;
use crate::compile::{columns, module_path, names_under};
use crate::table::Table;

/// For kernels that require no size.
const GROUP_SIZE: [u32; 3] = [8, 8, 1];

fn milliseconds(device: &Device, path: &Path) -> Result<f64> {
    let module = device.load(&std::fs::read(path)?)?;
    let start = Instant::now();
    for kernel in &module.reflection().kernels {
        module.warm_up(&kernel.name, kernel.required_work_group_size.unwrap_or(GROUP_SIZE))?;
    }
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

pub fn run(modules: &Path, jobs: usize, only: &Only) -> Result<bool> {
    let columns = columns(modules)?;
    let mut names = BTreeSet::new();
    for column in &columns {
        names.extend(names_under(&modules.join(column), "spv")?.into_iter().filter(|name| only.keeps(name)));
    }
    let device = Device::new()?;
    println!("\n{}", device.info().name);
    let (names, table) =
        (Mutex::new(names), Mutex::new(Table::new("Pipeline creation, ms", columns.clone())));
    let next = || names.lock().expect("no worker panics").pop_first();
    let work = || {
        while let Some(name) = next() {
            let cell = |column: &String| {
                let result = milliseconds(&device, &module_path(modules, column, &name));
                result.inspect_err(|error| eprintln!("{name}, {column}: {error:#}")).ok()
            };
            let cells = columns.iter().map(cell).collect();
            table.lock().expect("no worker panics").row(&name, cells);
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..jobs.max(1) {
            scope.spawn(work);
        }
    });
    let table = table.into_inner().expect("no worker panics");
    table.summarize();
    Ok(table.is_complete())
}
