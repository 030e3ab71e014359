//! Reads a client's response to `roots/list`.

use std::path::PathBuf;

use percent_encoding::percent_decode_str;

use crate::{Roots, Value};

/// Returns the local paths among the roots, or `None` if `result` is not a list of roots.
pub(super) fn read(result: &Value) -> Option<Roots> {
    let uris = result["roots"].as_list()?.iter().map(|root| root["uri"].as_str());
    Some(Roots::new(uris.collect::<Option<Vec<_>>>()?.into_iter().filter_map(local_path)))
}

/// Converts a `file:` URI of this machine to a path, following RFC 8089.
fn local_path(uri: &str) -> Option<PathBuf> {
    let (scheme, rest) = uri.split_once("://")?;
    let (host, path) = rest.split_at(rest.find('/')?);
    let is_local = host.is_empty() || host.eq_ignore_ascii_case("localhost");
    let path = percent_decode_str(path).decode_utf8().ok()?;
    // On Windows, the path of `file:///C:/work` starts at the drive letter.
    let path = PathBuf::from(&path[usize::from(cfg!(windows))..]);
    (scheme.eq_ignore_ascii_case("file") && is_local && path.is_absolute()).then_some(path)
}
