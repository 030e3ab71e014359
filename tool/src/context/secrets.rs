//! Masks a call's sensitive values where an error, a message or a log line quotes them.
//!
//! The call sequence collects the values. This module only searches text for them.

use std::collections::BTreeSet;
use std::ops::{Bound, Range};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

/// What is shown in place of a sensitive value.
pub(crate) const MASK: &str = "[sensitive]";

/// Shorter values are not searched for, because they would also match ordinary words and numbers.
const MIN_CHARACTERS: usize = 8;

type Values = Mutex<BTreeSet<Vec<u8>>>;

/// The secrets of all running calls. Only the panic hook needs this list, so the hook creates it.
static RUNNING: OnceLock<Mutex<Vec<Weak<Values>>>> = OnceLock::new();

/// The sensitive values that one call has handled so far.
#[derive(Clone)]
pub(crate) struct Secrets(Arc<Values>);

impl Secrets {
    pub fn new() -> Self {
        let secrets = Self(Arc::default());
        if let Some(mut running) = RUNNING.get().map(lock) {
            running.retain(|call| call.strong_count() > 0);
            running.push(Arc::downgrade(&secrets.0));
        }
        secrets
    }

    /// Starts to track every call's secrets, and returns a function that lists them.
    pub fn track_all() -> impl Fn() -> Vec<Self> {
        let running = RUNNING.get_or_init(Mutex::default);
        || lock(running).iter().filter_map(Weak::upgrade).map(Self).collect()
    }

    pub fn insert(&self, value: &str) {
        // Tools often trim a value before they use it.
        let value = value.trim();
        if value.chars().nth(MIN_CHARACTERS - 1).is_some() {
            lock(&self.0).insert(value.into());
        }
    }

    /// Replaces each secret in `text`, whether it is raw, escaped or percent-encoded. Returns
    /// whether there was one.
    pub fn mask(&self, text: &mut String) -> bool {
        let values = lock(&self.0);
        let decoders: [Decoder; 4] = [|_| None, decode_escape, decode_percent, decode_form];
        let mut found: Vec<_> =
            decoders.into_iter().flat_map(|decoder| find(&values, text, decoder)).collect();
        found.sort_by_key(|range| range.start);
        let (mut masked, mut end) = (String::new(), 0);
        for range in &found {
            if range.start >= end {
                masked.extend([&text[end..text.floor_char_boundary(range.start)], MASK]);
            }
            end = end.max(text.ceil_char_boundary(range.end));
        }
        text.replace_range(..end, &masked);
        !found.is_empty()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Decodes the escape sequence at the start of a text. Returns its bytes and its length.
type Decoder = fn(&str) -> Option<(Vec<u8>, usize)>;

/// Returns the ranges of `text` that decode to one of `values`. Decoding the text, instead of
/// encoding the values, finds them whichever characters the encoder chose to escape.
fn find(values: &BTreeSet<Vec<u8>>, text: &str, decoder: Decoder) -> Vec<Range<usize>> {
    if values.is_empty() {
        return Vec::new();
    }
    let (mut decoded, mut offsets) = (Vec::new(), Vec::new());
    let mut at = 0;
    while at < text.len() {
        let escape = text.get(at..).and_then(decoder);
        let (bytes, length) = match &escape {
            Some((bytes, length)) => (bytes.as_slice(), *length),
            None => (&text.as_bytes()[at..=at], 1),
        };
        decoded.extend(bytes);
        offsets.resize(decoded.len(), at);
        at += length;
    }
    offsets.push(at);

    let (mut found, mut start) = (Vec::new(), 0);
    while start < decoded.len() {
        let length = longest_prefix(values, &decoded[start..]);
        found.extend(length.map(|length| offsets[start]..offsets[start + length]));
        start += length.unwrap_or(1);
    }
    found
}

/// Returns the length of the longest of `values` that `text` starts with.
fn longest_prefix(values: &BTreeSet<Vec<u8>>, mut text: &[u8]) -> Option<usize> {
    loop {
        let up_to_text = (Bound::Unbounded, Bound::Included(text));
        let nearest = values.range::<[u8], _>(up_to_text).next_back()?;
        let shared = nearest.iter().zip(text).take_while(|(left, right)| left == right).count();
        if shared == nearest.len() {
            return Some(shared);
        }
        text = &text[..shared];
    }
}

/// Decodes an escape sequence of JSON or of Rust's `Debug`.
fn decode_escape(text: &str) -> Option<(Vec<u8>, usize)> {
    let rest = text.strip_prefix('\\')?;
    if let Some(rest) = rest.strip_prefix("u{") {
        let digits = &rest[..rest.bytes().take(7).position(|byte| byte == b'}')?];
        let char = char::from_u32(u32::from_str_radix(digits, 16).ok()?)?;
        return Some((char.to_string().into(), digits.len() + 4));
    }
    // The lengths of `\n`, of `\u00e9`, and of a surrogate pair.
    [2, 6, 12].into_iter().find_map(|length| {
        let char: String = serde_json::from_str(&format!("\"{}\"", text.get(..length)?)).ok()?;
        Some((char.into(), length))
    })
}

fn decode_percent(text: &str) -> Option<(Vec<u8>, usize)> {
    Some((vec![u8::from_str_radix(text.strip_prefix('%')?.get(..2)?, 16).ok()?], 3))
}

/// Form encoding is percent-encoding that also writes a space as `+`.
fn decode_form(text: &str) -> Option<(Vec<u8>, usize)> {
    if text.starts_with('+') { Some((vec![b' '], 1)) } else { decode_percent(text) }
}
