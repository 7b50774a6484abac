//! The schema file is current, and no damage to a module or a JSON file makes a reader panic.
//! Set `VULCL_FUZZ_ROUNDS` for a longer run.

use std::path::{Path, PathBuf};
use vulcl_reflection::{Interface, Reflection, Target, descriptor_map, strip, words_from_bytes};

fn project_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(project_file("../tests/formats").join(name)).unwrap()
}

fn rounds() -> usize {
    std::env::var("VULCL_FUZZ_ROUNDS").map_or(1000, |rounds| rounds.parse().unwrap())
}

#[test]
fn the_schema_file_is_the_one_that_the_types_give() {
    let path = project_file("reflection.schema.json");
    if std::env::var_os("VULCL_UPDATE_SCHEMA").is_some() {
        std::fs::write(&path, Reflection::json_schema()).unwrap();
    }
    let current = std::fs::read_to_string(path).unwrap() == Reflection::json_schema();
    assert!(current, "the types have changed; run this test with VULCL_UPDATE_SCHEMA=1");
}

#[test]
fn a_damaged_module_is_read_or_refused() {
    let whole = words_from_bytes(&sample("module-1.spv")).unwrap();
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..rounds() {
        let mut words = whole.clone();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..words.len());
            match random.u8(..8) {
                0 => words.truncate(at + 1),
                1 => words[at] = u32::MAX,
                2 | 3 => words[at] = random.u32(..whole[3]),
                _ => words[at] ^= 1 << random.u32(..32),
            }
        }
        let others = [Interface::of_module(&words).err(), strip(&words).err(), descriptor_map(&words).err()];
        match Reflection::from_module(&words) {
            Ok(read) => assert_eq!(Reflection::from_json(read.to_json().as_bytes()), Ok(read)),
            Err(error) => {
                refused += 1;
                assert!(
                    others
                        .into_iter()
                        .flatten()
                        .chain([error])
                        .all(|error| !error.to_string().contains('\n'))
                );
            }
        }
    }
    assert!((rounds() / 10..rounds() * 9 / 10).contains(&refused), "{refused} were refused");
}

#[test]
fn damaged_json_is_read_or_refused_with_its_line() {
    let mut random = fastrand::Rng::with_seed(2);
    let samples = ["reflection-1.json", "target-1.json"].map(sample);
    for round in 0..rounds() {
        let mut text = samples[round % 2].clone();
        let at = random.usize(..text.len());
        text[at] = random.choice(*b"{}[]\",:-9.e\\\0\xff\r").unwrap();
        let error =
            if round % 2 == 0 { Reflection::from_json(&text).err() } else { Target::from_json(&text).err() };
        let lines = text.split(|byte| b"\r\n".contains(byte)).count();
        assert!(error.is_none_or(|error| (1..=lines).contains(&error.line)));
    }
}
