//! The `pattern` constraint, which the runtime matches exactly as a caller's validator does.

mod alphabet;

use std::fmt;
use std::sync::Arc;

use regex_automata::meta::Regex;

use self::alphabet::Alphabet;

/// A regular expression that a string must match somewhere. Anchor it with `^` and `$` to match the
/// whole string.
///
/// The syntax and its meaning are those of JavaScript with the `u` flag, which is how JSON Schema
/// validators read the published pattern. For example, `\d`, `\w` and `\b` are ASCII, and `\p{L}`
/// is any letter. Look-around and back-references are not supported, so matching takes linear time.
///
/// ```
/// use tool::definition::Pattern;
///
/// assert!(Pattern::new(r"^\p{L}{1,255}$")?.allows("Tromsø"));
/// assert!(Pattern::new(r"\d\-\d").unwrap_err().contains("write `-` without the backslash"));
/// # Ok::<(), String>(())
/// ```
#[derive(Clone)]
pub struct Pattern(Arc<Compiled>);

struct Compiled {
    source: String,
    alphabet: Alphabet,
    /// Matches text that `alphabet` has translated.
    regex: Regex,
}

impl Pattern {
    /// Compiles a pattern.
    ///
    /// # Errors
    ///
    /// If JavaScript would refuse the pattern, if it uses look-around or a back-reference, or if
    /// its repetitions add up to more than 100,000 characters. The message says what to write.
    pub fn new(source: &str) -> Result<Self, String> {
        let expression = tool_rules::pattern::parse(source)?;
        let alphabet = Alphabet::new(&expression);
        // The parser limits the size, so that the macros and the runtime accept the same patterns.
        let regex = Regex::builder()
            .configure(Regex::config().nfa_size_limit(None))
            .build_from_hir(&alphabet.reduce(&expression))
            .map_err(|error| error.to_string())?;
        Ok(Self(Arc::new(Compiled { source: source.to_owned(), alphabet, regex })))
    }

    /// Returns the pattern as it was written.
    #[must_use]
    pub fn as_str(&self) -> &str {
        &self.0.source
    }

    /// Whether the pattern matches anywhere in `text`.
    #[must_use]
    pub fn allows(&self, text: &str) -> bool {
        let Compiled { alphabet, regex, .. } = &*self.0;
        if text.is_ascii() {
            regex.is_match(text)
        } else {
            regex.is_match(&alphabet.translate(text))
        }
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pattern").field(&self.as_str()).finish()
    }
}
