//! `vulcl run`: compiles for the device, launches kernels and delivers the results.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use vulcl_frontend::{Source, Warnings};
use vulcl_reflection::Reflection;
use vulcl_runtime::{Batch, Device, DeviceOptions, Error, Module, Specialization};

use super::data::expect::Tolerance;
use super::failure::{Context, Failure, Result, fail, status_of};
use super::launch::file::{Launch, LaunchFile, Text};
use super::launch::objects::{self, Object};
use super::launch::step::{Run, Step};
use super::table::table;
use super::{input, output, program, report, system};
use crate::options::Options;

/// Compile a program for the device, run a kernel, and show or check the results
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  vulcl run saxpy.cl -g 4 'float[]=1,2,3,4' 'float[4]=10 -> 12.5,15,17.5,20' float=2.5"
)]
#[group(id = "RunArgs")]
pub struct Args {
    /// A .cl, .bc, .ll or .spv file, or a .json launch file
    program: PathBuf,
    /// One for each kernel argument: int=5, 'float[4]', 'int[]=1,2 -> 2,4', @in.npy, 'local[256]' and more
    #[arg(allow_negative_numbers = true)]
    arguments: Vec<String>,
    /// The kernel, if there are several
    #[arg(short, long, value_name = "NAME")]
    kernel: Option<String>,
    /// The range [default: 1]
    #[arg(short, long, value_delimiter = ',', value_name = "X[,Y[,Z]]")]
    global: Option<Vec<u32>>,
    /// The work-group size [default: the required size, or one that divides the range]
    #[arg(short, long, value_delimiter = ',', value_name = "X[,Y[,Z]]")]
    local: Option<Vec<u32>>,
    /// The global offset
    #[arg(long, value_delimiter = ',', value_name = "X[,Y[,Z]]")]
    offset: Option<Vec<u32>>,
    /// Launch the kernel this many times
    #[arg(long, value_name = "N")]
    repeat: Option<u32>,
    /// For expected values that state none, such as 1e-6 or 2ulp
    #[arg(long, value_name = "T")]
    tolerance: Option<Tolerance>,
    /// Print this argument or buffer in full
    #[arg(long, value_name = "NAME")]
    print: Vec<String>,
    /// Write this argument or buffer to a .npy, .npz, .csv, .png or raw file
    #[arg(long, value_name = "NAME=FILE")]
    save: Vec<String>,
    /// Afterwards, run the launches repeatedly and print their device times
    #[arg(long)]
    bench: bool,
    /// Build no variants of a kernel for the arguments that it is often launched with
    #[arg(long)]
    no_specialize: bool,
    /// An index or part of a name from `vulcl devices`
    #[arg(long)]
    device: Option<String>,
    /// Run under the Vulkan validation layers, and fail if they report an error
    #[arg(long)]
    validate: bool,
    /// The JSON reflection of a stripped module
    #[arg(long, value_name = "FILE")]
    reflection: Option<PathBuf>,
    /// Options for the compiler, such as -DN=4 or --check=bounds, which may also stand among the others
    #[arg(last = true)]
    options: Vec<String>,
}

pub fn main(args: &Args) -> Result<()> {
    let file = describe(args)?;
    let program = Program::read(&file)?;
    let crashed = match program {
        Program::Module(..) => {
            "the Vulkan driver crashed; the module may be damaged (try spirv-val), or a kernel left its buffers"
        }
        Program::Source(_) => {
            "the Vulkan driver crashed; if a kernel leaves its buffers, --check=bounds will show where"
        }
    };
    match system::in_child_process(crashed, || status_of(execute(args, &file, &program), 1)) {
        0 => Ok(()),
        status => Err(Failure::Reported(status)),
    }
}

/// The launch file, or the one that the flags stand for.
fn describe(args: &Args) -> Result<LaunchFile> {
    let launch = Launch {
        kernel: args.kernel.clone(),
        global: args.global.clone(),
        local: args.local.clone(),
        offset: args.offset.clone(),
        repeat: args.repeat,
        args: args.arguments.iter().cloned().map(Text).collect(),
    };
    let has_own_launch = launch.kernel.is_some()
        || [&launch.global, &launch.local, &launch.offset].iter().any(|sizes| sizes.is_some())
        || launch.repeat.is_some()
        || !launch.args.is_empty();
    let mut file = if input::extension(&args.program) != "json" {
        LaunchFile::single(args.program.clone(), launch)
    } else if has_own_launch {
        return fail("a launch file gives its own kernels, ranges and arguments");
    } else {
        LaunchFile::read(&args.program)?
    };
    file.options.extend(args.options.iter().cloned());
    file.reflection = args.reflection.clone().or(file.reflection);
    file.tolerance = args.tolerance.or(file.tolerance);
    Ok(file)
}

enum Program {
    Module(Vec<u32>, Box<Reflection>),
    Source(Source),
}

impl Program {
    fn read(file: &LaunchFile) -> Result<Self> {
        let path = &file.program;
        if !program::is_module(path) {
            if file.reflection.is_some() {
                return fail("a reflection file goes with a .spv module");
            }
            return Ok(Self::Source(Source::file(path)?));
        }
        if !file.options.is_empty() {
            return fail("compiler options cannot apply to a .spv module");
        }
        let words = input::read_module(path)?;
        let reflection = match &file.reflection {
            Some(json) => input::read_json(json, Reflection::from_json)?,
            None => Reflection::from_module(&words).within(path.display())?,
        };
        Ok(Self::Module(words, Box::new(reflection)))
    }

    /// `splits` asks for a module whose range can be run in parts.
    fn load(&self, device: &Device, file: &LaunchFile, splits: bool) -> Result<Module> {
        let source = match self {
            Self::Module(words, reflection) => {
                return device.load_with(words, Reflection::clone(reflection)).within(file.program.display());
            }
            Self::Source(source) => source,
        };
        let mut options = compiler_options(device, file)?;
        if splits {
            options.abi.non_uniform = true;
            // The first compilation has shown them.
            options.warnings = Warnings::Ignore;
        }
        let output = program::compile(source, &options)?;
        Ok(device.load_with(&output.words, output.reflection)?)
    }

    /// The reflection with every argument's declaration, for a message.
    fn declarations(&self, device: &Device, file: &LaunchFile) -> Option<Reflection> {
        let Self::Source(source) = self else { return None };
        let mut options = compiler_options(device, file).ok()?;
        options.abi.kernel_arg_info = true;
        options.warnings = Warnings::Ignore;
        Some(program::compile(source, &options).ok()?.reflection)
    }
}

fn compiler_options(device: &Device, file: &LaunchFile) -> Result<Options> {
    let mut options = program::options(&file.options, &file.program, device.target()?)?;
    options.include_dirs.iter_mut().for_each(|dir| *dir = file.folder.join(&dir));
    for header in &mut options.forced_includes {
        let beside_file = file.folder.join(&header);
        if beside_file.exists() {
            *header = beside_file;
        }
    }
    options.abi.global_offset |= file.launches.iter().any(|launch| launch.offset.is_some());
    // A kernel that is not launched need not compile.
    let launched: Option<Vec<String>> = file.launches.iter().map(|launch| launch.kernel.clone()).collect();
    if options.entry_point_name.is_none() && options.abi.specialize.is_empty() {
        options.kernels.extend(launched.unwrap_or_default());
    }
    Ok(options)
}

fn execute(args: &Args, file: &LaunchFile, program: &Program) -> Result<()> {
    let mut options = DeviceOptions::default();
    (options.select, options.validate) = (args.device.clone(), args.validate);
    if args.no_specialize {
        options.specialization = Some(Specialization::Off);
    }
    let device = Device::open(&options)?;
    let result = run_on(&device, args, file, program);
    match device.validation_errors().first() {
        Some(error) => fail(format!("the validation layer reports: {error}")),
        None => result,
    }
}

fn run_on(device: &Device, args: &Args, file: &LaunchFile, program: &Program) -> Result<()> {
    let module = program.load(device, file, false)?;
    let declarations = &|| program.declarations(device, file);
    let mut run = Run { device, module: &module, file, objects: Vec::new(), declarations };
    run.upload_named_buffers().within(args.program.display())?;
    let has_launch_file = args.program != file.program;
    let mut steps = Vec::new();
    for (number, launch) in (1..).zip(&file.launches) {
        let mut step = run.step(launch);
        if has_launch_file {
            step = step.within(format!("{}: launch {number}", args.program.display()));
        }
        steps.push(step?);
    }
    let mut objects = run.objects;
    for name in &args.print {
        objects::find(&mut objects, name)?.print = Some(true);
    }
    for save in &args.save {
        let Some((name, path)) = save.split_once('=') else {
            return fail(format!("--save takes NAME=FILE, not `{save}`"));
        };
        objects::find(&mut objects, name)?.save.push(path.into());
    }

    let mut batch = match (record(device, &module, &steps), program) {
        // Whether the range needs it depends on the kernel's required size and on the device.
        (Err(Error::NeedsOption { .. }), Program::Source(_)) => {
            record(device, &program.load(device, file, true)?, &steps)
        }
        (batch, _) => batch,
    }?;
    if !has_launch_file && args.global.is_none() {
        note_missing_range(&objects);
    }
    objects::deliver(&mut objects, &batch.run()?, file.tolerance)?;
    if args.bench { bench(&mut batch, &steps) } else { Ok(()) }
}

fn note_missing_range(objects: &[Object]) {
    if let Some(longest) = objects.iter().rev().max_by_key(|object| object.length())
        && let length @ 2.. = longest.length()
    {
        report::note(&format!(
            "without -g only one work-item runs, and `{}` has {length} elements; -g {length} runs one for each",
            longest.name
        ));
    }
}

fn record(device: &Device, module: &Module, steps: &[Step]) -> vulcl_runtime::Result<Batch> {
    let mut batch = device.batch();
    for step in steps.iter().flat_map(|step| std::iter::repeat_n(step, step.repeat)) {
        match batch.launch(module, &step.kernel, step.range.clone(), &step.arguments) {
            Ok(_) => {}
            Err(Error::Driver { action, result }) => {
                return Err(Error::Driver { action, result: format!("{result}, for `{}`", step.kernel) });
            }
            Err(error) => return Err(error),
        }
    }
    Ok(batch)
}

/// Runs the batch for about a second, and prints each step's time.
fn bench(batch: &mut Batch, steps: &[Step]) -> Result<()> {
    let (start, mut samples, mut runs) = (Instant::now(), vec![Vec::new(); steps.len()], 0);
    while runs < 5 || (runs < 1000 && start.elapsed() < Duration::from_secs(1)) {
        let mut times = batch.run()?.times.into_iter();
        if times.len() == 0 && !steps.is_empty() {
            return fail("the device has no clock");
        }
        for (step, samples) in steps.iter().zip(&mut samples) {
            samples.push(times.by_ref().take(step.repeat).sum::<Duration>());
        }
        runs += 1;
    }
    let mut rows = vec![["kernel", "launches", "median", "fastest", "runs"].map(String::from).to_vec()];
    for (step, samples) in steps.iter().zip(&mut samples) {
        samples.sort();
        let [median, fastest] =
            [runs / 2, 0].map(|rank| format!("{:.4} ms", samples[rank].as_secs_f64() * 1e3));
        rows.push(vec![step.kernel.clone(), step.repeat.to_string(), median, fastest, runs.to_string()]);
    }
    output::print(table(&rows))
}
