//! Parses JSON into a [`Document`] or a [`Value`], using serde_json's parser.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use regex::Regex;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::Value;
use super::document::{Children, Document, NONE, NodeId, ROOT, Span, Token, index};

/// The deepest nesting that serde_json reads.
pub(crate) const MAX_DEPTH: usize = 127;

impl Document {
    /// Parses `source` as JSON. The document takes ownership of `source`, so strings without escapes are not copied.
    pub fn parse(source: String, max_depth: usize) -> serde_json::Result<Self> {
        let nodes = Vec::with_capacity(source.len() / 10 + 4);
        let document = Self { nodes, ..Self::default() };
        let mut parser =
            Parser { source: &source, document, depth: 0, max_depth, has_huge_numbers: false };
        let mut deserializer = serde_json::Deserializer::from_str(&source);
        NextNode { parser: &mut parser, parent: NONE, key: Span::default() }
            .deserialize(&mut deserializer)?;
        deserializer.end()?;
        let mut document = parser.document;
        if parser.has_huge_numbers {
            mark_rounded_integers(&mut document, &source);
        }
        document.text = if document.text.is_empty() { source } else { source + &document.text };
        Ok(document)
    }

    /// Parses `json` into a new child of `parent`, which is `depth` lists and maps deep.
    #[cfg(feature = "schemars")]
    pub fn append_json(
        &mut self,
        parent: NodeId,
        key: Span,
        depth: usize,
        json: &str,
    ) -> serde_json::Result<()> {
        let document = std::mem::take(self);
        let mut parser =
            Parser { source: "", document, depth, max_depth: MAX_DEPTH, has_huge_numbers: false };
        let result = NextNode { parser: &mut parser, parent, key }
            .deserialize(&mut serde_json::Deserializer::from_str(json));
        *self = parser.document;
        result
    }
}

/// Marks the floats that were written as integers beyond 64 bits. serde_json reads such an integer as a
/// float, so only the source text distinguishes it from a number such as `6.02e23`. The numbers have the same
/// order in the source as in the document.
fn mark_rounded_integers(document: &mut Document, source: &str) {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#""(?:[^"\\]|\\.)*"|[-0-9][-+.0-9eE]*"#).expect("the pattern is valid")
    });
    let literals =
        LITERAL.find_iter(source).map(|it| it.as_str()).filter(|it| !it.starts_with('"'));
    let tokens = document.nodes.iter_mut().map(|node| &mut node.token).filter(|token| {
        matches!(token, Token::Signed(_) | Token::Unsigned(_) | Token::Float(_) | Token::Rounded(_))
    });
    for (token, literal) in tokens.zip(literals) {
        if let Token::Float(float) = *token
            && float != 0.0
            && !literal.contains(['e', 'E'])
            && (!literal.contains('.') || float.abs() >= u64::MAX as f64)
        {
            *token = Token::Rounded(float);
        }
    }
}

struct Parser<'s> {
    source: &'s str,
    /// During parsing, the document's text holds only the strings that had escapes. That text is appended to
    /// the source at the end.
    document: Document,
    depth: usize,
    max_depth: usize,
    /// Whether a float was so large that it may have been written as an integer.
    has_huge_numbers: bool,
}

impl Parser<'_> {
    /// The span of a string that the deserializer lent out. serde guarantees that such a string is
    /// a slice of the input, so it need not be copied if that input is our source.
    #[inline]
    fn borrow(&mut self, text: &str) -> Span {
        if self.source.is_empty() {
            return self.copy(text);
        }
        let start = text.as_ptr().addr() - self.source.as_ptr().addr();
        Span { start: index(start), len: text.len() as u32 }
    }

    fn copy(&mut self, text: &str) -> Span {
        let span = self.document.add_text(text);
        Span { start: index(span.start as usize + self.source.len()), ..span }
    }
}

/// The position in the document for the next value.
struct NextNode<'p, 's> {
    parser: &'p mut Parser<'s>,
    parent: NodeId,
    key: Span,
}

impl NextNode<'_, '_> {
    #[inline(always)]
    fn put<E>(self, token: Token) -> Result<(), E> {
        self.parser.document.append(self.parent, self.key, token);
        Ok(())
    }

    #[inline(always)]
    fn open<E: de::Error>(&mut self, token: Token) -> Result<NodeId, E> {
        let Parser { depth, max_depth, document, .. } = self.parser;
        *depth += 1;
        if depth > max_depth {
            return Err(E::custom(format_args!("nested more than {max_depth} deep")));
        }
        Ok(document.append(self.parent, self.key, token))
    }
}

impl<'s> DeserializeSeed<'s> for NextNode<'_, 's> {
    type Value = ();

    #[inline]
    fn deserialize<D: de::Deserializer<'s>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'s> Visitor<'s> for NextNode<'_, 's> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.put(Token::Null)
    }

    fn visit_bool<E>(self, bool: bool) -> Result<(), E> {
        self.put(Token::Bool(bool))
    }

    #[inline]
    fn visit_i64<E>(self, integer: i64) -> Result<(), E> {
        self.put(Token::Signed(integer))
    }

    #[inline]
    fn visit_u64<E>(self, integer: u64) -> Result<(), E> {
        self.put(Token::Unsigned(integer))
    }

    fn visit_i128<E>(self, integer: i128) -> Result<(), E> {
        self.put(Token::integer(integer))
    }

    fn visit_u128<E>(self, integer: u128) -> Result<(), E> {
        self.put(Token::Rounded(integer as f64))
    }

    #[inline]
    fn visit_f64<E>(self, float: f64) -> Result<(), E> {
        self.parser.has_huge_numbers |= float.abs() >= i64::MAX as f64;
        self.put(Token::Float(float))
    }

    #[inline]
    fn visit_borrowed_str<E>(self, text: &'s str) -> Result<(), E> {
        let span = self.parser.borrow(text);
        self.put(Token::Text(span))
    }

    fn visit_none<E>(self) -> Result<(), E> {
        self.put(Token::Null)
    }

    fn visit_some<D: de::Deserializer<'s>>(self, value: D) -> Result<(), D::Error> {
        self.deserialize(value)
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        let span = self.parser.copy(text);
        self.put(Token::Text(span))
    }

    fn visit_seq<A: SeqAccess<'s>>(mut self, mut items: A) -> Result<(), A::Error> {
        let parent = self.open(Token::List(Children::NONE))?;
        for key in Span::positions() {
            if items.next_element_seed(NextNode { parser: self.parser, parent, key })?.is_none() {
                break;
            }
        }
        self.parser.depth -= 1;
        Ok(())
    }

    fn visit_map<A: MapAccess<'s>>(mut self, mut entries: A) -> Result<(), A::Error> {
        let parent = self.open(Token::Map(Children::NONE))?;
        while let Some(key) = entries.next_key_seed(Key(self.parser))? {
            let Some(key) = key else {
                let float = entries.next_value::<String>()?.parse().map_err(de::Error::custom)?;
                self.parser.has_huge_numbers = true;
                self.parser.document.nodes[parent as usize].token = Token::Float(float);
                break;
            };
            entries.next_value_seed(NextNode { parser: self.parser, parent, key })?;
        }
        self.parser.depth -= 1;
        Ok(())
    }
}

/// Reads a map's key. When some other crate turns on serde_json's `arbitrary_precision`, a float
/// arrives as a map with one reserved key. That key reads as `None`.
struct Key<'p, 's>(&'p mut Parser<'s>);

impl<'s> DeserializeSeed<'s> for Key<'_, 's> {
    type Value = Option<Span>;

    #[inline]
    fn deserialize<D: de::Deserializer<'s>>(self, key: D) -> Result<Self::Value, D::Error> {
        key.deserialize_str(self)
    }
}

impl<'s> Visitor<'s> for Key<'_, 's> {
    type Value = Option<Span>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a key")
    }

    #[inline]
    fn visit_borrowed_str<E>(self, key: &'s str) -> Result<Self::Value, E> {
        let is_number = key == "$serde_json::private::Number";
        Ok((!is_number).then(|| self.0.borrow(key)))
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(Some(self.0.copy(key)))
    }
}

impl<'de> serde::Deserialize<'de> for Value {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let document = Document::default();
        let mut parser = Parser {
            source: "",
            document,
            depth: 0,
            max_depth: MAX_DEPTH,
            has_huge_numbers: false,
        };
        NextNode { parser: &mut parser, parent: NONE, key: Span::default() }
            .deserialize(deserializer)?;
        Ok(parser.document.value(ROOT))
    }
}

impl FromStr for Value {
    type Err = serde_json::Error;

    fn from_str(json: &str) -> serde_json::Result<Self> {
        Ok(Document::parse(json.to_owned(), MAX_DEPTH)?.value(ROOT))
    }
}
