//! The buffers and images of a run, and what becomes of them afterwards.

use std::path::PathBuf;
use std::process::ExitCode;

use vulcl::Severity;
use vulcl_reflection::Scalar;
use vulcl_runtime::{Arg, ChannelOrder, Device, Report};

use super::array::Array;
use super::expect::Tolerance;
use super::files::{self, Format};
use super::syntax::Memory;
use super::{Context, Failure, Result, fail, say};

/// A buffer or an image on the device.
pub struct Object {
    pub name: String,
    /// Its place among a kernel's arguments, if it was written there.
    pub ordinal: Option<usize>,
    pub arg: Arg,
    /// Some kernel can write it.
    pub written: bool,
    pub print: Option<bool>,
    pub save: Vec<PathBuf>,
    memory: Memory,
}

impl Object {
    pub fn upload(device: &Device, name: String, memory: Memory) -> Result<Self> {
        let Array { shape: size, bytes, .. } = &memory.array;
        let size: Vec<_> = size.iter().map(|&length| u32::try_from(length).unwrap_or(u32::MAX)).collect();
        let arg = match memory.image {
            Some((shape, format)) => Arg::Image(device.image(shape, &size, format, bytes)?),
            None => Arg::Buffer(device.buffer(bytes)?),
        };
        Ok(Self { name, ordinal: None, arg, written: false, print: None, save: Vec::new(), memory })
    }

    /// The type of a buffer's numbers, if they have one.
    pub fn scalar(&self) -> Option<Scalar> {
        self.memory.array.element.scalar.filter(|_| self.memory.image.is_none())
    }

    fn download(&mut self) -> Result<()> {
        match &self.arg {
            Arg::Buffer(buffer) => buffer.read_at(0, &mut self.memory.array.bytes)?,
            Arg::Image(image) => self.memory.array.bytes = image.read()?,
            _ => {}
        }
        Ok(())
    }

    fn line(&self) -> String {
        const SHORT: usize = 64;
        let array = &self.memory.array;
        let shown = if self.print == Some(true) { array.numbers() } else { array.numbers().min(SHORT) };
        let mut numbers: Vec<_> = (0..shown).map(|index| array.get(index).to_string()).collect();
        numbers.extend((shown < array.numbers()).then(|| format!("... ({} in all)", array.numbers())));
        format!("{} = {}\n", self.name, numbers.join(", "))
    }

    fn save(&self) -> Result<()> {
        let array = &self.memory.array;
        for path in &self.save {
            if Format::of(path) == Format::Png
                && self.memory.image.is_some_and(|(_, format)| format.order == ChannelOrder::Bgra)
            {
                let mut rgba = array.clone();
                rgba.bytes.chunks_mut(4).for_each(|texel| texel.swap(0, 2));
                files::save(path, &rgba)?;
            } else {
                files::save(path, array)?;
            }
        }
        Ok(())
    }
}

/// The object with this name or ordinal.
pub fn find<'a>(objects: &'a mut [Object], name: &str) -> Result<&'a mut Object> {
    let names: Vec<_> = objects.iter().map(|object| object.name.as_str()).collect();
    let missing = format!("there is no buffer or image `{name}` among: {}", names.join(", "));
    let named = |object: &&mut Object| {
        object.name == name || object.ordinal.is_some_and(|ordinal| name.parse() == Ok(ordinal))
    };
    objects.iter_mut().find(named).map_or_else(|| fail(missing), Ok)
}

/// Prints, saves and checks all that the run gave, and then fails if any of it was wrong.
pub fn deliver(objects: &mut [Object], report: &Report, tolerance: Option<Tolerance>) -> Result<()> {
    const CHECKS_SHOWN: usize = 20;
    super::print(&report.printed)?;
    if report.printf_overflowed {
        say(Severity::Warning, "the printf buffer is full and output was lost; raise -printf-buffer-size");
    }
    let mut faults: Vec<_> = report.failed_checks.iter().take(CHECKS_SHOWN).cloned().collect();
    let hidden = report.failed_checks.len() - faults.len();
    faults.extend((hidden > 0).then(|| format!("{hidden} more checks failed")));

    let chosen = objects.iter().any(|object| object.print == Some(true));
    let mut line_start = report.printed.last().is_none_or(|&byte| byte == b'\n');
    for object in objects {
        let used = object.memory.expectation.is_some() || !object.save.is_empty();
        let shown = object.print.unwrap_or(object.written && !used && !chosen);
        if used || shown {
            object.download().within(&object.name)?;
        }
        if shown {
            super::print(format!("{}{}", if line_start { "" } else { "\n" }, object.line()))?;
            line_start = true;
        }
        object.save()?;
        let Memory { array, expectation, .. } = &object.memory;
        faults
            .extend(expectation.as_ref().and_then(|expected| expected.check(&object.name, array, tolerance)));
    }
    faults.iter().for_each(|fault| say(Severity::Error, fault));
    if faults.is_empty() { Ok(()) } else { Err(Failure::Reported(ExitCode::FAILURE)) }
}
