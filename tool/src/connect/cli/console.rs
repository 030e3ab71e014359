//! The command line's input and output. Control characters are escaped in everything that is
//! printed, so that a tool's data cannot control the terminal.

use std::fmt::Display;
use std::fs;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use crate::diagnostics::printable;
use crate::{CallError, Error};

/// Why a command did not succeed.
pub(super) enum Failure {
    /// The command line was incorrect. The exit code is 2.
    Usage(String),
    /// The command failed. The exit code is 1.
    Failed(String),
    /// The command failed, and has already printed why. The exit code is 1.
    Reported,
}

impl Failure {
    pub fn missing_feature(feature: &str) -> Self {
        Self::Usage(format!("this program was built without tool-api's feature `{feature}`"))
    }

    /// Prints the message, if there is one, and returns the exit code.
    pub fn report(self) -> ExitCode {
        if let Self::Usage(message) | Self::Failed(message) = &self {
            note(&format!("error: {message}"));
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

impl From<CallError> for Failure {
    fn from(error: CallError) -> Self {
        Self::Failed(error.to_string())
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Failed(format!("{error:?}"))
    }
}

/// Prints a line to stdout. A closed pipe is not a failure, so that piping into `head` works.
pub(super) fn print(text: &str) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{}", printable(text)) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Failed(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

/// Prints a line to stderr.
pub(super) fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// Reads a text file, or stdin if `path` is `-`. The text is UTF-8, or UTF-16 with a byte-order
/// mark, which is what `>` writes in Windows PowerShell.
pub(super) fn read(path: &str) -> Result<String, Failure> {
    let unreadable =
        |why: &dyn Display| Failure::Usage(format!("cannot read {}: {why}", source_name(path)));
    let bytes = if path == "-" { read_stdin() } else { fs::read(path) };
    let bytes = bytes.map_err(|error| unreadable(&error))?;
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        return Err(unreadable(&format_args!(
            "it is not valid {}; save it as UTF-8",
            encoding.name()
        )));
    }
    Ok(text.into_owned())
}

fn read_stdin() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}

/// Returns the name that messages use for a path that was given to [`read`].
pub(super) fn source_name(path: &str) -> &str {
    if path == "-" { "stdin" } else { path }
}

/// Formats rows as aligned columns. The last column is not padded, so its cells may be long.
pub(super) fn table<const N: usize>(rows: &[[String; N]]) -> String {
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let cells = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}"));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
