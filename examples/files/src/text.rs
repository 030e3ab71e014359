//! Reads, creates and replaces text files. A write that fails leaves the earlier content in place.

use std::io::{self, Read, Write};
use std::path::Path;

use cap_std::fs::OpenOptions;
use cap_tempfile::TempFile;

use crate::error::{Error, Result};
use crate::sandbox::Place;

/// The size of the largest file that is loaded into memory.
pub const MAX_BYTES: usize = 32 << 20;

pub fn read(place: &Place) -> Result<String> {
    let Place { dir, path, name, .. } = place;
    // Opening a named pipe would block.
    if !dir.metadata(path).map_err(|error| place.error(error))?.is_file() {
        return Err(Error::NotAFile(name.clone()));
    }
    let mut bytes = Vec::new();
    dir.open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| place.error(error))?;
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge(name.clone()));
    }
    String::from_utf8(bytes).map_err(|_| Error::NotText(name.clone()))
}

/// Creates a file and its missing parents. It fails if anything is at that path already.
pub fn create(place: &Place, content: &str) -> io::Result<()> {
    let Place { dir, path, .. } = place;
    if !dir.try_exists(parent(path))? {
        dir.create_dir_all(parent(path))?;
    }
    let mut file = dir.open_with(path, OpenOptions::new().write(true).create_new(true))?;
    file.write_all(content.as_bytes()).and_then(|()| file.sync_all()).inspect_err(|_| {
        let _ = dir.remove_file(path);
    })
}

/// Replaces a file that still contains `old`, by renaming a complete copy over it.
///
/// `place` must be [resolved](Place::resolve), or the copy would replace a link instead of its target.
pub fn replace(place: &Place, old: &str, new: &str) -> Result<()> {
    let failed = |error| place.error(error);
    let permissions = place.dir.metadata(&place.path).map_err(failed)?.permissions();
    if permissions.readonly() {
        return Err(Error::ReadOnly(place.name.clone()));
    }
    let parent = place.dir.open_dir(parent(&place.path)).map_err(failed)?;
    let mut copy = TempFile::new(&parent).map_err(failed)?;
    copy.as_file().set_permissions(permissions).map_err(failed)?;
    copy.write_all(new.as_bytes()).and_then(|()| copy.as_file().sync_all()).map_err(failed)?;
    // Syncing is slow enough for an editor to have saved the file meanwhile.
    if read(place)? != old {
        return Err(Error::Changed(place.name.clone()));
    }
    copy.replace(place.path.file_name().unwrap_or_default()).map_err(failed)
}

fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
