//! Code that must not compile. `tests/ui` has a file for each kind of mistake, and the errors that
//! the file is expected to give.
//!
//! After changing a message, run with `TRYBUILD=overwrite` and review the diff. Each mistake
//! should give one error, which points at the tokens to change and says what to write.

use std::fs;
use std::path::{Path, PathBuf};

fn files(extension: &str) -> Vec<PathBuf> {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/ui")).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

#[test]
fn mistakes_give_their_errors() {
    // trybuild passes when a pattern matches nothing.
    assert!(!files("rs").is_empty(), "there are no cases");
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}

#[test]
fn expected_errors_are_portable_and_have_cases() {
    for path in files("stderr") {
        let (errors, name) = (fs::read_to_string(&path).unwrap(), path.display());
        assert!(path.with_extension("rs").exists(), "{name} has no case");
        assert!(!errors.contains("$RUST"), "{name} depends on whether rust-src is installed");
        assert!(!errors.lines().any(|line| line.starts_with("warning")), "{name} has a warning");
    }
}
