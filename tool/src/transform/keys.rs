//! Unguessable keys for handles and page cursors.

use crate::Result;

/// Returns a key for each prefix. After the prefix come 64 random bits, written as 20 decimal
/// digits because a model reads three digits as one token.
pub(super) fn new_keys<'a>(
    prefixes: impl ExactSizeIterator<Item = &'a str>,
) -> Result<Vec<String>> {
    let mut random = vec![[0; 8]; prefixes.len()];
    getrandom::fill(random.as_flattened_mut()).map_err(|why| why.to_string())?;
    let key = |(prefix, bits)| format!("{prefix}:{:020}", u64::from_le_bytes(bits));
    Ok(prefixes.zip(random).map(key).collect())
}
