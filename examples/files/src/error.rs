//! The errors of the tools. A model reads them, so each one says what to do instead.

use std::io;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} is outside the allowed directories. Call allowed_directories to see them.")]
    Outside(String),
    #[error(
        "No directory is within this host's roots. The user can start the server with --ignore-roots."
    )]
    NoDirectories,
    #[error("{path}: {source}")]
    Io { path: String, source: io::Error },
    #[error("{0} is not a regular file. To see a directory, call list_directory.")]
    NotAFile(String),
    #[error("{0} is not UTF-8 text.")]
    NotText(String),
    #[error("{0} is too large to read or edit. Call search_files to see parts of it.")]
    TooLarge(String),
    #[error("The edit would make {0} too large to read.")]
    WouldBeTooLarge(String),
    #[error("start_line is {start}, but the file's last line is {last}.")]
    PastTheEnd { start: usize, last: usize },
    #[error("{0} is read-only.")]
    ReadOnly(String),
    #[error(
        "{0} already exists. Read all of it in one call before replacing it, or call edit_file."
    )]
    Unread(String),
    #[error("{0} has changed since it was read. Read it again.")]
    Changed(String),
    #[error("old_text is not in {0}. It must match exactly, including indentation.")]
    NoMatch(String),
    #[error(
        "old_text is not in {0}, whose lines end in \\r\\n. End the lines of both texts that way."
    )]
    LineEndings(String),
    #[error("old_text is in {0} more than once. Add surrounding lines, or set replace_all.")]
    Ambiguous(String),
    #[error(transparent)]
    Glob(#[from] globset::Error),
    #[error("The pattern is not valid: {0}")]
    Pattern(#[from] grep_regex::Error),
    #[error("The call was cancelled.")]
    Cancelled,
}
