//! Walks the files under a path in order, without those that Git ignores.
//!
//! The walker of the `ignore` crate opens paths by itself, outside the sandbox. So this module reads
//! directories through cap-std, and uses that crate only to match the rules.

use std::io;
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, FileType};
use globset::{GlobBuilder, GlobMatcher};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use tool::{Context, Reply};

use crate::error::{Error, Result};
use crate::page::Page;
use crate::sandbox::Place;

/// Returns the path and type of each entry of a directory, sorted by name.
pub fn entries(dir: &Dir, path: &Path) -> io::Result<Vec<(PathBuf, FileType)>> {
    let mut entries = Vec::new();
    for entry in dir.read_dir(path)? {
        let entry = entry?;
        entries.push((path.join(entry.file_name()), entry.file_type()?));
    }
    entries.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(entries)
}

/// Calls `visit` with the path and the displayed name of each regular file at or under `start` that
/// matches `glob`, until the page is full. Links are not followed.
pub fn walk(
    start: &Place,
    glob: Option<&str>,
    mut page: Page,
    cx: &Context,
    mut visit: impl FnMut(&Path, &str, &mut Page) -> io::Result<()>,
) -> Result<Reply<String>> {
    let glob = glob.map(compile).transpose()?;
    let dir = &*start.dir;
    let kind = dir.metadata(&start.path).map_err(|error| start.error(error))?.file_type();
    // The rules of the directories above the current entry, outermost first.
    let parents = start.path.ancestors().skip(1).filter(|it| it.starts_with("."));
    let mut rules: Vec<_> = parents.map(|parent| read_rules(dir, parent)).collect();
    rules.reverse();
    let mut pending = vec![(start.path.clone(), kind, rules.len())];
    let (mut failures, mut first_failure) = (0, None);

    while let Some((path, kind, depth)) = pending.pop().filter(|_| !page.is_full()) {
        if cx.is_cancelled() {
            return Err(Error::Cancelled);
        }
        rules.truncate(depth);
        let below = path.strip_prefix(&start.path).unwrap_or(&path);
        let name: PathBuf = Path::new(&start.name).join(below).components().collect();
        let name = name.strip_prefix(".").unwrap_or(&name).to_string_lossy();
        let is_wanted = || path == start.path || glob.as_ref().is_none_or(|it| it.is_match(below));
        let visited = if kind.is_dir() {
            rules.push(read_rules(dir, &path));
            entries(dir, &path).map(|entries| {
                let kept = entries.into_iter().filter(|(it, kind)| !is_ignored(&rules, it, kind));
                pending.extend(kept.rev().map(|(path, kind)| (path, kind, depth + 1)));
            })
        } else if kind.is_file() && is_wanted() {
            visit(&path, &name, &mut page)
        } else {
            Ok(())
        };
        if let Err(error) = visited {
            failures += 1;
            first_failure.get_or_insert_with(|| format!("{name}: {error}"));
        }
    }

    if let Some(first) = first_failure {
        page.note(format!("Unreadable paths: {failures}. The first is {first}."));
    }
    Ok(page.finish("Narrow the path or the pattern."))
}

/// As in Git and ripgrep, a glob without a `/` matches a file's name at any depth.
fn compile(glob: &str) -> Result<GlobMatcher> {
    let glob = if glob.contains('/') { glob.to_owned() } else { format!("**/{glob}") };
    let mut builder = GlobBuilder::new(glob.trim_start_matches("./"));
    Ok(builder.literal_separator(true).build()?.compile_matcher())
}

/// Reads a directory's `.gitignore`. Like Git, it skips a link, an unreadable file and invalid lines.
fn read_rules(dir: &Dir, directory: &Path) -> Gitignore {
    let path = directory.join(".gitignore");
    let mut rules = GitignoreBuilder::new(directory);
    if dir.symlink_metadata(&path).is_ok_and(|metadata| metadata.is_file()) {
        for line in String::from_utf8_lossy(&dir.read(path).unwrap_or_default()).lines() {
            let _ = rules.add_line(None, line);
        }
    }
    rules.build().unwrap_or_else(|_| Gitignore::empty())
}

fn is_ignored(rules: &[Gitignore], path: &Path, kind: &FileType) -> bool {
    let mut verdicts = rules.iter().rev().map(|rules| rules.matched(path, kind.is_dir()));
    path.ends_with(".git") || verdicts.find(|it| !it.is_none()).is_some_and(|it| it.is_ignore())
}
