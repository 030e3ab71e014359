//! Masks a call's sensitive values where an error, a message or a log line quotes them.
//!
//! The call sequence collects the values. This module only searches text for them.

use std::collections::BTreeSet;
use std::ops::{Bound, Range};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::sync::lock;
use crate::definition::text::shorten;

/// What is shown in place of a sensitive value.
pub(crate) const MASK: &str = "[sensitive]";

/// Shorter values are not searched for, because they would also match ordinary words and numbers.
const MIN_CHARACTERS: usize = 8;

/// How many encodings may be nested, as when `Debug` prints a URL that has JSON in its query.
const MAX_LAYERS: usize = 3;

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
            // The value is also stored shortened, because error messages shorten long values. It is stored
            // percent-decoded too: if the secret `a%41 b` appears in a URL as `a%41%20b`, the search decodes
            // it to `aA b`, which no longer matches the original.
            let decoded = value.contains('%').then(|| Layer::new(value).decode(decode_percent));
            let decoded = decoded.flatten().map(|layer| layer.bytes);
            let decoded = decoded.filter(|bytes| bytes.len() >= MIN_CHARACTERS);
            let spellings = [value.into(), shorten(value).as_bytes().to_vec()];
            lock(&self.0).extend(spellings.into_iter().chain(decoded));
        }
    }

    /// Replaces each secret in `text`, whether it is raw, escaped or percent-encoded. Returns whether any
    /// secret was found.
    pub fn mask(&self, text: &mut String) -> bool {
        self.mask_except(text, || "")
    }

    /// Like [`mask`](Self::mask), but does not mask a secret that also occurs in the text returned
    /// by `shown`, because the reader receives that text anyway.
    pub fn mask_except<'a>(&self, text: &mut String, shown: impl FnOnce() -> &'a str) -> bool {
        let values = lock(&self.0);
        let mut found = find(&values, text);
        if found.is_empty() {
            return false;
        }
        let shown: BTreeSet<_> =
            find(&values, shown()).into_iter().map(|(_, value)| value).collect();
        found.retain(|(_, value)| !shown.contains(value));
        found.sort_by_key(|(range, _)| range.start);
        let (mut masked, mut end) = (String::new(), 0);
        for (range, _) in &found {
            if range.start >= end {
                masked.extend([&text[end..text.floor_char_boundary(range.start)], MASK]);
            }
            end = end.max(text.ceil_char_boundary(range.end));
        }
        text.replace_range(..end, &masked);
        !found.is_empty()
    }
}

/// A range of a text, and the secret that it decodes to.
type Match<'v> = (Range<usize>, &'v [u8]);

/// Returns the ranges of `text` that decode to one of `values`. The search decodes the text instead of
/// encoding the values, so it works no matter which characters an encoder chose to escape.
fn find<'v>(values: &'v BTreeSet<Vec<u8>>, text: &str) -> Vec<Match<'v>> {
    let mut pending = Vec::from_iter((!values.is_empty()).then(|| Layer::new(text)));
    // Most bytes start no secret, and this table says so much faster than a search of the set.
    let (mut found, mut starts_secret) = (Vec::new(), [false; 256]);
    values.iter().for_each(|value| starts_secret[usize::from(value[0])] = true);
    while let Some(layer) = pending.pop() {
        let mut start = 0;
        while start < layer.bytes.len() {
            let rest = Some(&layer.bytes[start..]).filter(|it| starts_secret[usize::from(it[0])]);
            let value = rest.and_then(|rest| longest_prefix(values, rest));
            let end = start + value.map_or(1, <[u8]>::len);
            found.extend(value.map(|value| (layer.offsets[start]..layer.offsets[end], value)));
            start = end;
        }
        if layer.depth < MAX_LAYERS {
            let decoders: [(u8, Decoder); 3] =
                [(b'\\', decode_escape), (b'%', decode_percent), (b'+', decode_form)];
            let needed = decoders.iter().filter(|(sign, _)| layer.bytes.contains(sign));
            pending.extend(needed.filter_map(|(_, decoder)| layer.decode(*decoder)));
        }
    }
    found
}

/// Returns the longest of `values` that `text` starts with.
fn longest_prefix<'v>(values: &'v BTreeSet<Vec<u8>>, mut text: &[u8]) -> Option<&'v [u8]> {
    loop {
        let up_to_text = (Bound::Unbounded, Bound::Included(text));
        let nearest = values.range::<[u8], _>(up_to_text).next_back()?;
        let shared = nearest.iter().zip(text).take_while(|(left, right)| left == right).count();
        if shared == nearest.len() {
            return Some(nearest);
        }
        text = &text[..shared];
    }
}

/// A text after it has been decoded `depth` times.
struct Layer {
    bytes: Vec<u8>,
    /// The position of each byte in the original text, followed by the length of that text.
    offsets: Vec<usize>,
    depth: usize,
}

/// Decodes the escape sequence at the start of a text. Returns its bytes and its length.
type Decoder = fn(&[u8]) -> Option<(Vec<u8>, usize)>;

impl Layer {
    fn new(text: &str) -> Self {
        Self { bytes: text.into(), offsets: (0..=text.len()).collect(), depth: 0 }
    }

    /// Returns the next layer, or `None` if `decoder` finds nothing to decode.
    fn decode(&self, decoder: Decoder) -> Option<Self> {
        (0..self.bytes.len()).find_map(|at| decoder(&self.bytes[at..]))?;
        let (mut bytes, mut offsets, mut at) = (Vec::new(), Vec::new(), 0);
        while at < self.bytes.len() {
            let escape = decoder(&self.bytes[at..]);
            bytes.extend(escape.as_ref().map_or(&self.bytes[at..=at], |(decoded, _)| decoded));
            offsets.resize(bytes.len(), self.offsets[at]);
            at += escape.map_or(1, |(_, length)| length);
        }
        offsets.push(self.offsets[at]);
        Some(Self { bytes, offsets, depth: self.depth + 1 })
    }
}

/// Decodes an escape sequence of JSON or of Rust.
fn decode_escape(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    match text.strip_prefix(b"\\")? {
        [b'\'', ..] => Some((vec![b'\''], 2)),
        [b'0', ..] => Some((vec![0], 2)),
        [b'x', rest @ ..] => Some((vec![hex(rest.get(..2)?)? as u8], 4)),
        [b'u', b'{', rest @ ..] => {
            let digits = &rest[..rest.iter().take(7).position(|byte| *byte == b'}')?];
            Some((char::from_u32(hex(digits)?)?.to_string().into(), digits.len() + 4))
        }
        // The lengths of `\n`, of `\u00e9`, and of a surrogate pair.
        _ => [2, 6, 12].into_iter().find_map(|length| {
            let quoted = [b"\"", text.get(..length)?, b"\""].concat();
            Some((serde_json::from_slice::<String>(&quoted).ok()?.into(), length))
        }),
    }
}

fn decode_percent(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let byte = hex(text.strip_prefix(b"%")?.get(..2)?)?;
    Some((vec![byte as u8], 3))
}

/// Form encoding is percent-encoding that also writes a space as `+`.
fn decode_form(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    if text.starts_with(b"+") { Some((vec![b' '], 1)) } else { decode_percent(text) }
}

fn hex(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |number, digit| Some(number * 16 + char::from(*digit).to_digit(16)?))
}
