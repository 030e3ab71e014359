//! Runs cargo on generated crates, for their build times and their counts of crates.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::generate::{self, Framework, PACKAGE};
use crate::usage;

pub const MANY_TOOLS: usize = 200;

pub struct Seconds {
    pub cpu: f64,
    pub wall: f64,
}

pub struct Builds {
    /// The number of crates that a server with one tool depends on.
    pub crates: usize,
    /// The time to build that server, including its dependencies.
    pub clean_build: Seconds,
    /// The time to check the crate with many tools, without its dependencies.
    pub cold_check: Seconds,
    pub cold_build: Seconds,
}

pub fn measure(framework: Framework) -> Result<Builds> {
    let name = match framework {
        Framework::Rmcp => "rmcp",
        Framework::Ours => "tool",
    };
    let project = Project::new(name, &framework.server_manifest())?;
    project.write_main(&framework.server(1))?;
    // This also downloads what is missing, before anything is timed.
    let crates = project.crates()?;
    let clean_build = project.time("build")?;

    // The larger crate has the same dependencies, so they are compiled once for both.
    project.cargo(&["check"])?;
    project.write_main(&framework.server(MANY_TOOLS))?;
    let cold = |command| {
        project.cargo(&["clean", "--package", PACKAGE])?;
        project.time(command)
    };
    Ok(Builds { crates, clean_build, cold_check: cold("check")?, cold_build: cold("build")? })
}

pub fn featureless_crates() -> Result<usize> {
    let project = Project::new("featureless", &generate::featureless_manifest())?;
    project.write_main("fn main() {}\n")?;
    project.crates()
}

struct Project(PathBuf);

impl Project {
    fn new(name: &str, manifest: &str) -> Result<Self> {
        let program = std::env::current_exe()?;
        let target = program.ancestors().nth(2).context("the program is in no target directory")?;
        let root = target.join("generated").join(name);
        if root.exists() {
            fs::remove_dir_all(&root)?;
        }
        fs::create_dir_all(root.join("src"))?;
        fs::write(root.join("Cargo.toml"), manifest)?;
        // The lock file gives every run the same versions.
        let lock = Path::new(env!("CARGO_MANIFEST_DIR")).join("Cargo.lock");
        fs::copy(lock, root.join("Cargo.lock"))?;
        Ok(Self(root))
    }

    fn write_main(&self, source: &str) -> Result<()> {
        Ok(fs::write(self.0.join("src/main.rs"), source)?)
    }

    /// Every crate that is compiled, apart from the generated one.
    fn crates(&self) -> Result<usize> {
        let tree = self.cargo(&["tree", "--edges", "normal,build", "--prefix", "none"])?;
        let name_and_version = |line| str::split(line, ' ').take(2).collect::<Vec<_>>();
        Ok(tree.lines().skip(1).map(name_and_version).collect::<BTreeSet<_>>().len())
    }

    fn time(&self, command: &str) -> Result<Seconds> {
        let (cpu, start) = (usage::children_cpu()?, Instant::now());
        self.cargo(&[command])?;
        Ok(Seconds { wall: start.elapsed().as_secs_f64(), cpu: usage::children_cpu()? - cpu })
    }

    fn cargo(&self, arguments: &[&str]) -> Result<String> {
        let output = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
            .args(arguments)
            .current_dir(&self.0)
            // A shared target directory or a compiler cache would make a cold build warm.
            .env("CARGO_TARGET_DIR", self.0.join("target"))
            .env("RUSTC_WRAPPER", "")
            .output()?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "cargo {arguments:?} in {:?}:\n{errors:.4000}", self.0);
        Ok(String::from_utf8(output.stdout)?)
    }
}
