//! `vulcl run`: compiles for the device, launches kernels and delivers the results.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use vulcl::{Options, Severity, Source, Warnings};
use vulcl_reflection::{Access, Argument, ArgumentKind, Kernel, Reflection, Scalar};
use vulcl_runtime::{Arg, Batch, Device, DeviceOptions, Error, Local, Module, Range};

use super::array::Element;
use super::expect::Tolerance;
use super::launch::{Launch, LaunchFile, Text};
use super::results::{self, Object};
use super::syntax::{self, Memory, Spec};
use super::{Context, Failure, Result, fail, say};

/// The most times that one launch repeats.
const MAX_REPEAT: u32 = 100_000;

/// Compile a program for the device, run a kernel, and show or check the results
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  vulcl run saxpy.cl -g 4 'float[]=1,2,3,4' 'float[4]=10 -> 12.5,15,17.5,20' float=2.5"
)]
pub struct RunArgs {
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
    /// Write this argument or buffer to a .npy, .png or raw file
    #[arg(long, value_name = "NAME=FILE")]
    save: Vec<String>,
    /// Afterwards, run the launches repeatedly and print their device times
    #[arg(long)]
    bench: bool,
    /// An index or part of a name from `vulcl devices`
    #[arg(long)]
    device: Option<String>,
    /// Run under the Vulkan validation layers, and fail if they report an error
    #[arg(long)]
    validate: bool,
    /// The JSON reflection of a stripped module
    #[arg(long, value_name = "FILE")]
    reflection: Option<PathBuf>,
    /// Define a macro
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    /// More options for the compiler
    #[arg(last = true)]
    options: Vec<String>,
}

pub fn run(args: &RunArgs) -> ExitCode {
    let (program, file) = match describe(args).and_then(|file| Ok((Program::read(&file)?, file))) {
        Ok(read) => read,
        Err(failure) => return super::finish(Err(failure), 1),
    };
    let crashed = match program {
        Program::Module(..) => {
            "the Vulkan driver crashed; the module may be damaged (try spirv-val), or a kernel left its buffers"
        }
        Program::Source(_) => {
            "the Vulkan driver crashed; if a kernel leaves its buffers, `-- --check=bounds` will show where"
        }
    };
    crate::cli::on_crash(crashed, || super::finish(execute(args, &file, &program), 1))
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The launch file, or the one that the flags stand for.
fn describe(args: &RunArgs) -> Result<LaunchFile> {
    let launch = Launch {
        kernel: args.kernel.clone(),
        global: args.global.clone(),
        local: args.local.clone(),
        offset: args.offset.clone(),
        repeat: args.repeat,
        args: args.arguments.iter().cloned().map(Text).collect(),
    };
    let mut file = match launch {
        _ if !has_extension(&args.program, "json") => LaunchFile::single(args.program.clone(), launch),
        Launch { kernel: None, global: None, local: None, offset: None, repeat: None, args: ref given }
            if given.is_empty() =>
        {
            LaunchFile::read(&args.program)?
        }
        _ => return fail("a launch file gives its own kernels, ranges and arguments"),
    };
    file.options.extend(args.define.iter().map(|define| format!("-D={define}")));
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
        if !has_extension(path, "spv") && !starts_as_spirv(path) {
            if file.reflection.is_some() {
                return fail("a reflection file goes with a .spv module");
            }
            return Ok(Self::Source(Source::file(path)?));
        }
        if !file.options.is_empty() {
            return fail("compiler options cannot apply to a .spv module");
        }
        let words = super::read_module(path)?;
        let reflection = match &file.reflection {
            Some(json) => super::read_json(json, Reflection::from_json)?,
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
        // The program's name can choose its language.
        let words = file
            .options
            .iter()
            .map(OsString::from)
            .chain(["--".into(), Path::new(".").join(&file.program).into()]);
        let mut options = Options::from_args(words, device.target()?)?;
        options.include_dirs.iter_mut().for_each(|dir| *dir = file.folder.join(&dir));
        options.abi.global_offset |= file.launches.iter().any(|launch| launch.offset.is_some());
        if splits {
            options.abi.non_uniform = true;
            // The first compilation has shown them.
            options.warnings = Warnings::Ignore;
        }
        let output =
            crate::cli::compile(std::slice::from_ref(source), &options).map_err(Failure::Reported)?;
        Ok(device.load_with(&output.words, output.reflection)?)
    }
}

fn starts_as_spirv(path: &Path) -> bool {
    let mut magic = [0; 4];
    // Reading from a pipe would take the bytes away from the compiler.
    path.is_file()
        && std::fs::File::open(path)
            .and_then(|mut file| std::io::Read::read_exact(&mut file, &mut magic))
            .is_ok()
        && vulcl_reflection::words_from_bytes(&magic).is_ok()
}

fn execute(args: &RunArgs, file: &LaunchFile, program: &Program) -> Result<()> {
    let mut options = DeviceOptions::default();
    (options.select, options.validate) = (args.device.clone(), args.validate);
    let device = Device::open(&options)?;
    let result = run_on(&device, args, file, program);
    match device.validation_errors().first() {
        Some(error) => fail(format!("the validation layer reports: {error}")),
        None => result,
    }
}

fn run_on(device: &Device, args: &RunArgs, file: &LaunchFile, program: &Program) -> Result<()> {
    let module = program.load(device, file, false)?;
    let mut objects = named_objects(device, file).within(args.program.display())?;
    let mut steps = Vec::new();
    for (index, launch) in file.launches.iter().enumerate() {
        let step = Step::new(device, &module, file, launch, &mut objects);
        let in_file = args.program != file.program;
        steps.push(if in_file {
            step.within(format!("{}: launch {}", args.program.display(), index + 1))
        } else {
            step
        }?);
    }
    for name in &args.print {
        results::find(&mut objects, name)?.print = Some(true);
    }
    for save in &args.save {
        let Some((name, path)) = save.split_once('=') else {
            return fail(format!("--save takes NAME=FILE, not `{save}`"));
        };
        results::find(&mut objects, name)?.save.push(path.into());
    }

    let mut batch = match (record(device, &module, &steps), program) {
        // Whether the range needs it depends on the kernel's required size and on the device.
        (Err(Error::NeedsOption { .. }), Program::Source(_)) => {
            record(device, &program.load(device, file, true)?, &steps)
        }
        (batch, _) => batch,
    }?;
    results::deliver(&mut objects, &batch.run()?, file.tolerance)?;
    if args.bench { bench(&mut batch, &steps) } else { Ok(()) }
}

fn named_objects(device: &Device, file: &LaunchFile) -> Result<Vec<Object>> {
    let upload = |(name, buffer): &(String, super::launch::Buffer)| {
        let Spec::Memory(memory) = syntax::parse(&buffer.data, &file.folder)? else {
            return fail("expected a buffer or an image, such as `float[4]`");
        };
        let mut object = Object::upload(device, name.clone(), memory)?;
        object.print = buffer.print;
        object.save.extend(buffer.save.iter().map(|path| file.folder.join(path)));
        Ok(object)
    };
    file.buffers.0.iter().map(|buffer| upload(buffer).within(format!("buffer `{}`", buffer.0))).collect()
}

/// A launch whose arguments are on the device.
struct Step {
    kernel: String,
    range: Range,
    arguments: Vec<Arg>,
    repeat: usize,
}

impl Step {
    fn new(
        device: &Device,
        module: &Module,
        file: &LaunchFile,
        launch: &Launch,
        objects: &mut Vec<Object>,
    ) -> Result<Self> {
        let kernels = module.reflection().kernels.iter();
        let kernels: Vec<_> =
            kernels.filter(|kernel| !kernel.name.starts_with(Kernel::INITIALIZER)).collect();
        let kernel = match (&launch.kernel, &kernels[..]) {
            (Some(name), _) => module.kernel(name)?,
            (None, &[only]) => only,
            (None, []) => return fail("the program has no kernel"),
            (None, all) => {
                let names: Vec<_> = all.iter().map(|kernel| kernel.name.as_str()).collect();
                return fail(format!("name one of the kernels: {}", names.join(", ")));
            }
        };
        let repeat @ 1..=MAX_REPEAT = launch.repeat.unwrap_or(1) else {
            return fail(format!("a launch repeats from 1 to {MAX_REPEAT} times"));
        };
        let mut range = Range::new(launch.global.as_deref().unwrap_or(&[1]));
        range = launch.local.iter().fold(range, Range::local);
        range = launch.offset.iter().fold(range, Range::offset);
        let (expected, given) = (kernel.argument_count as usize, launch.args.len());
        if expected != given {
            return Err(Error::ArgumentCount { kernel: kernel.name.clone(), expected, given }.into());
        }

        let mut arguments = Vec::new();
        for (ordinal, Text(text)) in launch.args.iter().enumerate() {
            let parameter = kernel.argument(ordinal as u32);
            let name = parameter.map(|parameter| parameter.name.clone()).filter(|name| !name.is_empty());
            let name = name.unwrap_or_else(|| format!("arg{ordinal}"));
            let place = format!("argument {ordinal} (`{name}`) of kernel `{}`", kernel.name);
            let index = match file.buffers.0.iter().position(|buffer| buffer.0 == text.trim()) {
                Some(index) => index,
                None => match resolve(text, parameter, file).within(&place)? {
                    Resolved::Direct(arg) => {
                        arguments.push(arg);
                        continue;
                    }
                    Resolved::Memory(memory) => {
                        objects.push_mut(Object::upload(device, name, *memory).within(&place)?).ordinal =
                            Some(ordinal);
                        objects.len() - 1
                    }
                },
            };
            let declared = parameter.and_then(|parameter| Element::reflected(parameter.ty.as_ref()?)?.scalar);
            if let (Some(declared), Some(given)) = (declared, objects[index].scalar())
                && is_misread(declared, given)
            {
                let (declared, given) = (declared.name(), given.name());
                say(
                    Severity::Warning,
                    &format!("{place} points to `{declared}`, and its buffer holds `{given}`"),
                );
            }
            objects[index].written |= parameter.is_some_and(can_write);
            arguments.push(objects[index].arg.clone());
        }
        Ok(Self { kernel: kernel.name.clone(), range, arguments, repeat: repeat as usize })
    }
}

/// Bytes can stand for anything, and kernels take integers apart. Floats of another type are a mistake.
fn is_misread(declared: Scalar, given: Scalar) -> bool {
    declared != given && (declared.is_float() || given.is_float()) && declared.size().min(given.size()) > 1
}

fn can_write(parameter: &Argument) -> bool {
    use ArgumentKind::{SampledImage, UniformBuffer, UniformTexelBuffer};
    !matches!(parameter.kind, UniformBuffer { .. } | SampledImage { .. } | UniformTexelBuffer { .. })
        && !matches!(parameter.access, Some(Access::None | Access::ReadOnly))
}

enum Resolved {
    Direct(Arg),
    Memory(Box<Memory>),
}

/// Reads an argument's text in the light of the parameter that it is for, unless the kernel does not use that.
fn resolve(text: &str, parameter: Option<&Argument>, file: &LaunchFile) -> Result<Resolved> {
    let is_name = text.chars().all(|c| c.is_alphanumeric() || c == '_') && !file.buffers.0.is_empty();
    let unknown = || {
        let names: Vec<_> = file.buffers.0.iter().map(|buffer| buffer.0.as_str()).collect();
        fail(format!("no buffer is named `{text}`; the buffers are {}", names.join(", ")))
    };
    let spec =
        syntax::parse(text, &file.folder).or_else(|error| if is_name { unknown() } else { Err(error) })?;
    let kind = parameter.map(|parameter| parameter.kind);
    let is_pointer = matches!(
        kind,
        Some(
            ArgumentKind::StorageBuffer { .. }
                | ArgumentKind::UniformBuffer { .. }
                | ArgumentKind::Pointer { .. }
        )
    );
    Ok(match spec {
        Spec::Direct(arg) => Resolved::Direct(arg),
        Spec::Memory(memory)
            if matches!(kind, Some(ArgumentKind::Local { .. })) && memory.image.is_none() =>
        {
            if memory.expectation.is_some() || text.contains(['=', '@']) {
                return fail("local memory has only a size");
            }
            Resolved::Direct(Local(memory.array.bytes.len() as u32).into())
        }
        Spec::Memory(memory) if is_pointer && text.starts_with('@') => {
            Resolved::Memory(Box::new(Memory { image: None, ..memory }))
        }
        Spec::Memory(memory) => Resolved::Memory(Box::new(memory)),
        Spec::Untyped(numbers) => {
            match (kind, parameter.and_then(|parameter| Element::reflected(parameter.ty.as_ref()?))) {
                (None, _) => Resolved::Direct(Arg::Null),
                (Some(ArgumentKind::Pod { .. }), Some(element)) => {
                    Resolved::Direct(syntax::value(element, &numbers, &file.folder)?)
                }
                (Some(ArgumentKind::Pod { .. }), None) => {
                    return fail(format!(
                        "the module does not give its type; write one, as in `int={numbers}`"
                    ));
                }
                (Some(ArgumentKind::Local { .. }), _) => {
                    return fail(format!("write the size of local memory as `local[{numbers}]`"));
                }
                _ if is_pointer => {
                    return fail(format!("write a buffer as `int[]={numbers}` or `int[{numbers}]`"));
                }
                _ => return fail("it takes an image or a sampler, not a number"),
            }
        }
    })
}

fn record(device: &Device, module: &Module, steps: &[Step]) -> vulcl_runtime::Result<Batch> {
    let mut batch = device.batch();
    for step in steps.iter().flat_map(|step| std::iter::repeat_n(step, step.repeat)) {
        batch.launch(module, &step.kernel, step.range.clone(), &step.arguments)?;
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
    super::print(super::table(&rows))
}
