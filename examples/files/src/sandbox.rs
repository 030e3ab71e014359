//! The directories that the agent may use, and the paths inside them.
//!
//! Comparing paths only selects a directory. What keeps a path inside is cap-std, which resolves it
//! from the directory's open handle and refuses any `..` or link that leads out.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cap_std::ambient_authority;
use cap_std::fs::Dir;

use crate::error::{Error, Result};

/// The allowed directories. Relative paths start at the first one.
#[derive(Clone)]
pub struct Sandbox {
    directories: Vec<Directory>,
}

#[derive(Clone)]
struct Directory {
    handle: Arc<Dir>,
    canonical: PathBuf,
    /// The absolute path as the user or the host wrote it, which may go through links.
    given: PathBuf,
}

impl Directory {
    fn open(path: &Path) -> io::Result<Self> {
        let canonical = path.canonicalize()?;
        let handle = Dir::open_ambient_dir(&canonical, ambient_authority())?.into();
        Ok(Self { handle, canonical, given: std::path::absolute(path)? })
    }

    /// Returns the part of this directory that is within a root, if there is any.
    fn within(&self, given: &Path, canonical: &Path) -> Option<Self> {
        if self.canonical.starts_with(canonical) {
            return Some(self.clone());
        }
        // The root is opened through this directory's handle, so it cannot lead outside.
        let handle = self.handle.open_dir(canonical.strip_prefix(&self.canonical).ok()?).ok()?;
        Some(Self { handle: handle.into(), canonical: canonical.into(), given: given.into() })
    }
}

impl Sandbox {
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let open = |path: &PathBuf| {
            Directory::open(path)
                .map_err(|source| Error::Io { path: path.display().to_string(), source })
        };
        Ok(Self { directories: paths.iter().map(open).collect::<Result<_>>()? })
    }

    /// Returns the parts of the directories that are also within one of `roots`.
    pub fn narrow(&self, roots: &[PathBuf]) -> Self {
        let roots: Vec<_> =
            roots.iter().flat_map(|it| it.canonicalize().map(|to| (it, to))).collect();
        let mut directories: Vec<Directory> = Vec::new();
        for directory in &self.directories {
            for shared in roots.iter().filter_map(|(given, root)| directory.within(given, root)) {
                if directories.iter().all(|it| it.canonical != shared.canonical) {
                    directories.push(shared);
                }
            }
        }
        Self { directories }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.directories.iter().map(|directory| directory.canonical.as_path())
    }

    /// Finds the directory that `path` starts in. Of nested directories, it takes the outermost.
    pub fn locate(&self, path: &str) -> Result<Place> {
        let outside = || Error::Outside(path.to_owned());
        let absolute = self.paths().next().ok_or(Error::NoDirectories)?.join(path);
        let candidates = self.directories.iter().filter_map(|directory| {
            let Directory { canonical, given, .. } = directory;
            let relative = absolute.strip_prefix(canonical).or(absolute.strip_prefix(given));
            Some((directory, relative.ok()?))
        });
        let (directory, relative) =
            candidates.min_by_key(|(it, _)| it.canonical.as_os_str().len()).ok_or_else(outside)?;
        Ok(Place {
            dir: directory.handle.clone(),
            base: directory.canonical.clone(),
            path: from_dot(relative),
            name: path.to_owned(),
        })
    }
}

/// A path in one of the allowed directories. Nothing need exist there.
pub struct Place {
    pub dir: Arc<Dir>,
    /// The absolute path of `dir`.
    base: PathBuf,
    /// The path from `dir`.
    pub path: PathBuf,
    /// The path as the agent wrote it.
    pub name: String,
}

impl Place {
    /// Resolves the links and `..` in the path, which must exist.
    pub fn resolve(self) -> Result<Self> {
        let path = self.dir.canonicalize(&self.path).map_err(|error| self.error(error))?;
        Ok(Self { path: from_dot(&path), ..self })
    }

    pub fn absolute(&self) -> PathBuf {
        self.base.join(&self.path)
    }

    pub fn error(&self, source: io::Error) -> Error {
        // cap-std's own refusal is the only denial that does not come from the operating system.
        if source.kind() == io::ErrorKind::PermissionDenied && source.raw_os_error().is_none() {
            return Error::Outside(self.name.clone());
        }
        Error::Io { path: self.name.clone(), source }
    }
}

/// Starts a relative path with exactly one `.`, so that it is never empty and has one spelling.
fn from_dot(path: &Path) -> PathBuf {
    Path::new(".").join(path).components().collect()
}
