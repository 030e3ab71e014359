//! Reading from and writing to the terminal. No control character in a value reaches it raw.

use std::fs;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::definition::text::printable;
use crate::{CallError, Error};

/// Why a command did not succeed.
pub(super) enum Failure {
    Usage(String),
    Failed(String),
    /// Failed, and has said so on stdout.
    Reported,
}

impl Failure {
    pub fn missing_feature(feature: &str) -> Self {
        Self::Usage(format!("this program was built without tool-api's feature `{feature}`"))
    }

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

/// Prints a result. A reader that has seen enough, as `head` has, is no failure.
pub(super) fn print(text: &str) -> Result<(), Failure> {
    match writeln!(io::stdout(), "{}", printable(text)) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::Failed(format!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(text));
}

/// A file's text without any byte-order mark; `-` is stdin.
pub(super) fn read(path: &str) -> Result<String, Failure> {
    let text = if path == "-" { io::read_to_string(io::stdin()) } else { fs::read_to_string(path) };
    let text = text.map_err(|error| {
        let advice = match error.kind() {
            io::ErrorKind::InvalidData => {
                "; save it as UTF-8 (in Windows PowerShell, `>` writes UTF-16)"
            }
            _ => "",
        };
        Failure::Usage(format!("cannot read {path}: {error}{advice}"))
    })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

/// Rows as aligned columns. The last column is not padded, so it may be long.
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
