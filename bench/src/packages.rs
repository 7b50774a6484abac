//! Takes kernels out of Debian packages, which are downloaded and unpacked but not installed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::compile::names_under;

#[derive(Clone, Copy)]
pub struct Package {
    pub name: &'static str,
    /// The folder of its kernels, or of the library that holds them.
    pub folder: &'static str,
}

fn succeed(command: &mut Command) -> Result<()> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

impl Package {
    /// Its folder in the user's cache, filled on first use.
    pub fn fetch(self) -> Result<PathBuf> {
        let cache = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        let cache = cache.or_else(|| Some(std::env::home_dir()?.join(".cache"))).context("no home folder")?;
        let cache = cache.join("vulcl-bench");
        let folder = cache.join(self.name);
        if !folder.is_dir() {
            eprintln!("Fetching {}", self.name);
            fs::create_dir_all(&cache)?;
            let scratch = tempfile::tempdir_in(&cache)?;
            succeed(Command::new("apt-get").args(["download", self.name]).current_dir(&scratch))?;
            let archive = names_under(scratch.path(), "deb")?.pop().context("apt-get gave no package")?;
            let unpack = ["--extract", &format!("{archive}.deb"), "root"];
            succeed(Command::new("dpkg-deb").args(unpack).current_dir(&scratch))?;
            fs::rename(scratch.path().join("root").join(self.folder), &folder)?;
        }
        Ok(folder)
    }
}

/// The shortest C string that holds each of `words`, in the shared libraries below `folder`.
pub fn embedded_text(folder: &Path, words: &[&str]) -> Result<String> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            found.extend(embedded_text(&entry.path(), words).ok());
        } else if entry.file_type()?.is_file() && entry.file_name().to_string_lossy().contains(".so") {
            let bytes = fs::read(entry.path())?;
            let strings = bytes.split(|&byte| byte == 0).filter_map(|text| str::from_utf8(text).ok());
            found.extend(
                strings.filter(|text| words.iter().all(|word| text.contains(word))).map(String::from),
            );
        }
    }
    found.into_iter().min_by_key(String::len).with_context(|| format!("no text in the library has {words:?}"))
}

/// Copies the files that `text` includes, and theirs, from one folder to another.
pub fn copy_includes(text: &str, from: &Path, to: &Path) -> Result<()> {
    for line in text.lines().filter(|line| line.trim_start().starts_with('#')) {
        // hashcat spells paths with macros, so take any word in a directive that names a file.
        for name in line.split(|c: char| !c.is_alphanumeric() && !"_.-".contains(c)) {
            if from.join(name).is_file() && !to.join(name).exists() {
                fs::create_dir_all(to)?;
                fs::copy(from.join(name), to.join(name))?;
                copy_includes(&String::from_utf8_lossy(&fs::read(from.join(name))?), from, to)?;
            }
        }
    }
    Ok(())
}
