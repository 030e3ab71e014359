//! The tools, as methods of [`Files`]. Each result is one string, which reaches the model unescaped.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind::AlreadyExists;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tool::{Context, Reply, Roots, tool};

use crate::error::{Error, Result};
use crate::page::Page;
use crate::sandbox::{Place, Sandbox};
use crate::search::Search;
use crate::text;
use crate::walk::{entries, walk};

pub struct Files {
    sandbox: Sandbox,
    max_output: usize,
    ignore_roots: bool,
    /// A hash of each file whose whole content the agent has seen. Only those may be overwritten.
    seen: Mutex<HashMap<PathBuf, u64>>,
    hasher: RandomState,
}

#[tool(errors = "shown")]
impl Files {
    /// Lists the directories that the other tools may use. Relative paths start at the first one.
    ///
    /// # Returns
    ///
    /// One absolute path on each line.
    #[tool(operation = "read", open_world = false)]
    fn allowed_directories(&self, roots: Option<Roots>) -> Result<String> {
        let paths: String =
            self.sandbox(roots).paths().map(|path| format!("{}\n", path.display())).collect();
        if paths.is_empty() { Err(Error::NoDirectories) } else { Ok(paths) }
    }

    /// Reads a text file, or a range of its lines. A long result says where to continue.
    ///
    /// # Returns
    ///
    /// The lines, exactly as they are in the file.
    #[tool(operation = "read", open_world = false)]
    fn read_file(
        &self,
        /// The file's path: absolute, or relative to the first allowed directory.
        path: &str,
        /// The first line to read, counting from 1.
        #[input(default = 1, min = 1)]
        start_line: usize,
        /// How many lines to read. By default, as many as fit.
        #[input(min = 1)]
        line_count: Option<usize>,
        roots: Option<Roots>,
    ) -> Result<Reply<String>> {
        let place = self.sandbox(roots).locate(path)?.resolve()?;
        let content = text::read(&place)?;
        let lines = || content.split_inclusive('\n');
        let last = lines().count();
        if start_line > last.max(1) {
            return Err(Error::PastTheEnd { start: start_line, last });
        }

        let (mut shown, mut next) = (String::new(), start_line);
        for line in lines().skip(start_line - 1).take(line_count.unwrap_or(last)) {
            if shown.is_empty() && line.len() > self.max_output {
                let start = line[..line.floor_char_boundary(self.max_output)].to_owned();
                let message =
                    format!("Line {next} of {last} is too long, so this is only its start.");
                return Ok(Reply::new(start).message(message));
            }
            if shown.len() + line.len() > self.max_output {
                break;
            }
            shown.push_str(line);
            next += 1;
        }

        if shown.len() == content.len() {
            self.remember(&place, &content);
        }
        let reply = Reply::new(shown);
        Ok(match last {
            0 => reply.message("The file is empty."),
            _ if next > last => reply,
            _ => {
                reply.message(format!("The file has {last} lines. Continue at start_line {next}."))
            }
        })
    }

    /// Lists everything in one directory. A directory's name ends in `/`, and a link's in `@`.
    ///
    /// # Returns
    ///
    /// One name on each line.
    #[tool(operation = "read", open_world = false)]
    fn list_directory(
        &self,
        /// The directory's path: absolute, or relative to the first allowed directory.
        #[input(default = ".")]
        path: &str,
        roots: Option<Roots>,
    ) -> Result<Reply<String>> {
        let place = self.sandbox(roots).locate(path)?;
        let mut page = Page::new(self.max_output);
        for (path, kind) in entries(&place.dir, &place.path).map_err(|error| place.error(error))? {
            let mark = match kind {
                _ if kind.is_dir() => "/",
                _ if kind.is_symlink() => "@",
                _ => "",
            };
            page.push(&format!("{}{mark}", path.file_name().unwrap_or_default().display()));
        }
        Ok(page.finish("Call find_files with a glob."))
    }

    /// Finds files by name, at any depth. Skips links, `.git` and what `.gitignore` excludes.
    ///
    /// # Returns
    ///
    /// One path on each line.
    #[tool(operation = "read", open_world = false)]
    fn find_files(
        &self,
        /// A glob for a file's name, or, if it has a `/`, for its path below `path`.
        #[input(min_length = 1, max_length = 1000, examples = ["*.rs", "src/**/*.{ts,tsx}"])]
        glob: &str,
        /// The directory to look in: absolute, or relative to the first allowed directory.
        #[input(default = ".")]
        path: &str,
        roots: Option<Roots>,
        cx: &Context,
    ) -> Result<Reply<String>> {
        let start = self.sandbox(roots).locate(path)?.resolve()?;
        walk(&start, Some(glob), Page::new(self.max_output), cx, |_, name, page| {
            page.push(name);
            Ok(())
        })
    }

    /// Finds the lines that match a regular expression. Skips binary files, links, `.git` and what
    /// `.gitignore` excludes.
    ///
    /// # Returns
    ///
    /// Each match as `path:line:text`, and the lines around it as `path-line-text`.
    #[tool(operation = "read", open_world = false)]
    #[expect(clippy::too_many_arguments, reason = "most of them are the inputs of the tool")]
    fn search_files(
        &self,
        /// A regular expression in ripgrep's syntax, which matches within one line.
        #[input(min_length = 1, max_length = 1000)]
        pattern: &str,
        /// The file or directory to search: absolute, or relative to the first allowed directory.
        #[input(default = ".")]
        path: &str,
        /// Searches only the files that match this glob, as in find_files.
        #[input(max_length = 1000, examples = ["*.rs"])]
        glob: Option<&str>,
        /// Whether upper and lower case match each other.
        #[input(default)]
        ignore_case: bool,
        /// How many lines to show before and after each match.
        #[input(default, max = 20)]
        context: usize,
        roots: Option<Roots>,
        cx: &Context,
    ) -> Result<Reply<String>> {
        let start = self.sandbox(roots).locate(path)?.resolve()?;
        let mut search = Search::new(pattern, ignore_case, context)?;
        let glob = glob.filter(|glob| !glob.is_empty());
        walk(&start, glob, Page::new(self.max_output), cx, |path, name, page| {
            search.run(start.dir.open(path)?, name, page)
        })
    }

    /// Creates a text file and any missing directories. It replaces an existing file only if you have
    /// read all of it, and it has not changed since. To change part of a file, call edit_file.
    ///
    /// # Notes
    ///
    /// It is not called `write_file`, because Gemini CLI hides a tool of that name when headless.
    #[tool(idempotent, open_world = false)]
    fn save_file(
        &self,
        /// The file's path: absolute, or relative to the first allowed directory.
        path: &str,
        /// The whole content of the file.
        content: &str,
        roots: Option<Roots>,
    ) -> Result<Reply<()>> {
        if path.ends_with(std::path::is_separator) {
            return Err(Error::NotAFile(path.to_owned()));
        }
        let place = self.sandbox(roots).locate(path)?;
        let is_new = match text::create(&place, content) {
            Ok(()) => true,
            Err(error) if error.kind() == AlreadyExists => false,
            Err(error) => return Err(place.error(error)),
        };
        let place = place.resolve()?;
        if !is_new {
            let old = text::read(&place)?;
            self.check_seen(&place, &old)?;
            text::replace(&place, &old, content)?;
        }
        self.remember(&place, content);
        let verb = if is_new { "Created" } else { "Replaced" };
        Ok(Reply::new(()).message(format!("{verb} {path}.")))
    }

    /// Replaces exact text in a file, and leaves every other byte as it is.
    #[tool(open_world = false)]
    fn edit_file(
        &self,
        /// The file's path: absolute, or relative to the first allowed directory.
        path: &str,
        /// The text to replace, with its exact whitespace. It must occur once, unless replace_all is set.
        #[input(min_length = 1)]
        old_text: &str,
        /// The text to put in its place.
        new_text: &str,
        /// Whether to replace every occurrence.
        #[input(default)]
        replace_all: bool,
        roots: Option<Roots>,
    ) -> Result<Reply<()>> {
        let place = self.sandbox(roots).locate(path)?.resolve()?;
        let old = text::read(&place)?;
        let Some(first) = old.find(old_text) else {
            let needs_crlf = old.contains(&old_text.replace('\n', "\r\n"));
            return Err(if needs_crlf { Error::LineEndings } else { Error::NoMatch }(place.name));
        };
        // Unlike a count of matches, this also notices occurrences that overlap.
        if !replace_all && old.rfind(old_text) != Some(first) {
            return Err(Error::Ambiguous(place.name));
        }
        let count = old.matches(old_text).count();
        let kept = old.len() - count * old_text.len();
        if count.saturating_mul(new_text.len()) > text::MAX_BYTES - kept {
            return Err(Error::WouldBeTooLarge(place.name));
        }

        let new = old.replace(old_text, new_text);
        text::replace(&place, &old, &new)?;
        if self.check_seen(&place, &old).is_ok() {
            self.remember(&place, &new);
        }
        let line = old[..first].matches('\n').count() + 1;
        Ok(Reply::new(()).message(match count {
            1 => format!("Edited {path} at line {line}."),
            _ => format!("Edited {path} in {count} places, from line {line}."),
        }))
    }
}

impl Files {
    pub fn new(sandbox: Sandbox, max_output: usize, ignore_roots: bool) -> Self {
        Self {
            sandbox,
            max_output,
            ignore_roots,
            seen: Mutex::default(),
            hasher: RandomState::new(),
        }
    }

    /// Returns the directories for one call. A host without roots may use all of them.
    fn sandbox(&self, roots: Option<Roots>) -> Sandbox {
        match roots {
            Some(roots) if !self.ignore_roots => self.sandbox.narrow(&roots),
            _ => self.sandbox.clone(),
        }
    }

    fn remember(&self, place: &Place, content: &str) {
        self.seen().insert(place.absolute(), self.hasher.hash_one(content));
    }

    fn check_seen(&self, place: &Place, content: &str) -> Result<()> {
        match self.seen().get(&place.absolute()) {
            Some(&hash) if hash == self.hasher.hash_one(content) => Ok(()),
            Some(_) => Err(Error::Changed(place.name.clone())),
            None => Err(Error::Unread(place.name.clone())),
        }
    }

    fn seen(&self) -> MutexGuard<'_, HashMap<PathBuf, u64>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
