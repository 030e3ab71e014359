//! A call's inputs or outputs, as JSON in two flat buffers: one of nodes and one of text.
//!
//! A tree of `Value`s would allocate for every string and list. A document of any size allocates
//! only a few times.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::dynamic::exact_integer;
use super::pinned::Pinned;
use super::{AnyEntity, Value};
use crate::definition::text;

/// A node's index in its document.
pub(crate) type NodeId = u32;

/// The node that holds the map of inputs or of outputs.
pub(crate) const ROOT: NodeId = 0;
/// A sentinel id that refers to no node. Its token is [`Token::Absent`].
pub(crate) const NONE: NodeId = NodeId::MAX;

/// A range of the document's text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    /// The keys for a list's items. Each is empty, and its `start` is the item's position.
    #[inline]
    pub fn positions() -> impl Iterator<Item = Self> {
        (0..).map(|start| Self { start, len: 0 })
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Children {
    pub first: NodeId,
    pub last: NodeId,
    pub len: u32,
}

impl Children {
    pub const NONE: Self = Self { first: NONE, last: NONE, len: 0 };
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Token {
    /// A value that was removed or does not exist.
    Absent,
    Null,
    Bool(bool),
    Signed(i64),
    Unsigned(u64),
    Float(f64),
    /// An integer beyond 64 bits, rounded. Only a float input may take it.
    Rounded(f64),
    Text(Span),
    Entity(u32),
    List(Children),
    Map(Children),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node {
    pub token: Token,
    /// The key in a map. In a list, it is one of [`Span::positions`].
    pub key: Span,
    pub next: NodeId,
    pub parent: NodeId,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Document {
    pub nodes: Vec<Node>,
    pub text: String,
    pub entities: Vec<AnyEntity>,
    /// Most calls have no marks. They are boxed so that a document is cheap to move.
    pub marks: Option<Box<Marks>>,
    /// Whether a model sent these inputs. A model may use an input's safe name, which is the name respelled
    /// with only the characters that model providers accept.
    pub is_from_model: bool,
    /// Whether the document holds outputs. An output that is defined as a string also accepts an entity,
    /// whose token or id is then validated.
    pub is_output: bool,
    /// The computed defaults, if the call may ask a question. They are reused when the call is prepared again.
    pub pinned: Option<Box<Pinned>>,
}

/// What validation found out about the values of a document, for those that read them later.
#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    /// For each mixed value, the index of the form (the alternative definition) that it matched.
    pub forms: BTreeMap<NodeId, usize>,
    /// The entries that matched no named field, in records that accept other keys. The flag is `true` if the
    /// schema does not allow the key, and validation accepted it only because it may be a serde alias.
    pub unlisted: BTreeMap<NodeId, bool>,
}

#[inline]
pub(super) fn index(len: usize) -> u32 {
    u32::try_from(len).expect("a call's values take less than 4 GiB")
}

/// Compares two strings of equal length. For short names this is faster than calling `memcmp`.
#[inline(always)]
fn same(left: &[u8], right: &[u8]) -> bool {
    fn ends<const N: usize>(text: &[u8]) -> (Option<&[u8; N]>, Option<&[u8; N]>) {
        (text.first_chunk(), text.last_chunk())
    }
    match left.len() {
        2..4 => ends::<2>(left) == ends(right),
        4..8 => ends::<4>(left) == ends(right),
        8..=16 => ends::<8>(left) == ends(right),
        _ => left == right,
    }
}

impl Document {
    /// Creates an empty map.
    pub fn new() -> Self {
        let mut document = Self::default();
        document.append(NONE, Span::default(), Token::Map(Children::NONE));
        document
    }

    /// Creates a document whose root is `value`.
    pub fn of(value: &Value) -> Self {
        let mut document = Self::new();
        document.set(ROOT, value);
        document
    }

    #[inline]
    pub fn marks(&self) -> &Marks {
        static NO_MARKS: Marks = Marks { forms: BTreeMap::new(), unlisted: BTreeMap::new() };
        self.marks.as_deref().unwrap_or(&NO_MARKS)
    }

    #[inline]
    pub fn token(&self, id: NodeId) -> Token {
        self.nodes.get(id as usize).map_or(Token::Absent, |node| node.token)
    }

    #[inline]
    pub fn str(&self, span: Span) -> &str {
        &self.text[span.start as usize..span.start as usize + span.len as usize]
    }

    #[inline]
    pub fn key(&self, id: NodeId) -> &str {
        self.str(self.nodes[id as usize].key)
    }

    #[inline]
    pub fn bytes(&self, span: Span) -> &[u8] {
        &self.text.as_bytes()[span.start as usize..span.start as usize + span.len as usize]
    }

    #[inline]
    pub fn has_key(&self, node: &Node, name: &str) -> bool {
        node.key.len as usize == name.len() && same(self.bytes(node.key), name.as_bytes())
    }

    /// The items of a list or the entries of a map.
    #[inline]
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = (NodeId, &Node)> {
        let mut next = match self.token(id) {
            Token::List(children) | Token::Map(children) => children.first,
            _ => NONE,
        };
        std::iter::from_fn(move || {
            loop {
                let (id, node) = (next, self.nodes.get(next as usize)?);
                next = node.next;
                if !matches!(node.token, Token::Absent) {
                    return Some((id, node));
                }
            }
        })
    }

    /// Finds an entry of a map. Returns [`NONE`] if there is none.
    #[inline]
    pub fn entry(&self, map: NodeId, name: &str) -> NodeId {
        self.children(map).find(|(_, node)| self.has_key(node, name)).map_or(NONE, |(id, _)| id)
    }

    #[inline]
    pub fn add_text(&mut self, text: &str) -> Span {
        self.text.push_str(text);
        Span { start: index(self.text.len()) - text.len() as u32, len: text.len() as u32 }
    }

    pub fn add_entity(&mut self, entity: AnyEntity) -> Token {
        self.entities.push(entity);
        Token::Entity(index(self.entities.len() - 1))
    }

    #[inline(always)]
    pub fn append(&mut self, parent: NodeId, key: Span, token: Token) -> NodeId {
        let id = index(self.nodes.len());
        self.nodes.push(Node { token, key, next: NONE, parent });
        if let Some(siblings) = self.children_mut(parent) {
            siblings.len += 1;
            match std::mem::replace(&mut siblings.last, id) {
                NONE => siblings.first = id,
                previous => self.nodes[previous as usize].next = id,
            }
        }
        id
    }

    #[inline]
    fn children_mut(&mut self, id: NodeId) -> Option<&mut Children> {
        match &mut self.nodes.get_mut(id as usize)?.token {
            Token::List(children) | Token::Map(children) => Some(children),
            _ => None,
        }
    }

    pub fn remove(&mut self, id: NodeId) {
        let node = &mut self.nodes[id as usize];
        let parent = node.parent;
        if !matches!(std::mem::replace(&mut node.token, Token::Absent), Token::Absent)
            && let Some(siblings) = self.children_mut(parent)
        {
            siblings.len -= 1;
        }
    }

    /// Replaces the value at `id`. The nodes of the old value become unreachable, but are not freed.
    pub fn set(&mut self, id: NodeId, value: &Value) {
        self.nodes[id as usize].token = match value {
            Value::Null => Token::Null,
            Value::Bool(bool) => Token::Bool(*bool),
            Value::Integer(integer) => Token::integer(*integer),
            Value::Float(float) => Token::Float(*float),
            Value::String(text) => Token::Text(self.add_text(text)),
            Value::Entity(entity) => self.add_entity(AnyEntity::clone(entity)),
            Value::List(_) => Token::List(Children::NONE),
            Value::Map(_) => Token::Map(Children::NONE),
        };
        match value {
            Value::List(items) => {
                for (position, item) in Span::positions().zip(items) {
                    let child = self.append(id, position, Token::Null);
                    self.set(child, item);
                }
            }
            Value::Map(entries) => entries.iter().for_each(|(key, v)| _ = self.push(id, key, v)),
            _ => {}
        }
    }

    /// Adds an entry to a map.
    pub fn push(&mut self, parent: NodeId, key: &str, value: &Value) -> NodeId {
        let key = self.add_text(key);
        let id = self.append(parent, key, Token::Null);
        self.set(id, value);
        id
    }

    /// Sets an input or output. If the entry already exists, it keeps its position.
    pub fn set_named(&mut self, name: &str, value: &Value) {
        match self.entry(ROOT, name) {
            NONE => _ = self.push(ROOT, name, value),
            id => self.set(id, value),
        }
    }

    /// Removes an input or output, including any duplicates of it.
    pub fn remove_named(&mut self, name: &str) {
        let named = self.children(ROOT).filter(|(_, node)| self.has_key(node, name));
        let ids: Vec<_> = named.map(|(id, _)| id).collect();
        ids.into_iter().for_each(|id| self.remove(id));
    }

    pub fn value(&self, id: NodeId) -> Value {
        self.value_with(id, &|child| self.value(child))
    }

    /// Builds the value at `id`, and calls `child` to build each of its children.
    pub fn value_with(&self, id: NodeId, child: &dyn Fn(NodeId) -> Value) -> Value {
        let children = self.children(id).map(|(id, _)| id);
        match self.token(id) {
            Token::Absent | Token::Null => Value::Null,
            Token::Bool(bool) => Value::Bool(bool),
            Token::Signed(integer) => Value::Integer(integer.into()),
            Token::Unsigned(integer) => Value::Integer(integer.into()),
            Token::Rounded(float) if float.abs() < i128::MAX as f64 => {
                Value::Integer(float as i128)
            }
            Token::Float(float) | Token::Rounded(float) => Value::Float(float),
            Token::Text(span) => Value::String(self.str(span).to_owned()),
            Token::Entity(index) => self.entities[index as usize].clone().into(),
            Token::List(_) => Value::List(children.map(child).collect()),
            Token::Map(_) => {
                Value::Map(children.map(|id| (self.key(id).to_owned(), child(id))).collect())
            }
        }
    }

    /// Lists `id` and the nodes that enclose it, from the inside out, except the root.
    pub fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        let parent = |id: &NodeId| self.nodes.get(*id as usize).map(|node| node.parent);
        std::iter::successors(Some(id), parent).take_while(|id| !matches!(*id, ROOT | NONE))
    }

    /// The path of `id`, as in `lines[0].qty`.
    pub fn path(&self, id: NodeId) -> String {
        let mut path = String::new();
        for id in self.ancestry(id).collect::<Vec<_>>().into_iter().rev() {
            let Node { parent, key, .. } = self.nodes[id as usize];
            if let Token::List(_) = self.token(parent) {
                let _ = write!(path, "[{}]", key.start);
            } else {
                push_key(&mut path, self.key(id));
            }
        }
        path
    }

    /// The node and the index of each entity at or within `id`, in order.
    pub fn entities_within(&self, id: NodeId) -> Vec<(NodeId, usize)> {
        fn collect(document: &Document, id: NodeId, found: &mut Vec<(NodeId, usize)>) {
            match document.token(id) {
                Token::Entity(index) => found.push((id, index as usize)),
                _ => document.children(id).for_each(|(id, _)| collect(document, id, found)),
            }
        }
        let mut found = Vec::new();
        if !self.entities.is_empty() {
            collect(self, id, &mut found);
        }
        found
    }

    /// The entities in the document, in order.
    pub fn reachable_entities(&self) -> impl Iterator<Item = &AnyEntity> {
        self.entities_within(ROOT).into_iter().map(|(_, index)| &self.entities[index])
    }

    /// Describes the value at `id` for an error. If it is `secret`, this gives only its type.
    pub fn describe(&self, id: NodeId, secret: bool) -> String {
        match self.token(id) {
            Token::Absent => "nothing".into(),
            Token::Null => "null".into(),
            Token::List(_) => "a list".into(),
            Token::Map(_) => "a map".into(),
            Token::Entity(at) => format!("an entity of type {}", self.entities[at as usize].noun()),
            Token::Text(_) if secret => "a string (not shown)".into(),
            _ if secret => "another value (not shown)".into(),
            Token::Text(span) => text::excerpt(self.str(span)),
            Token::Float(float) | Token::Rounded(float) => format!("{float:?}"),
            _ => self.value(id).to_string(),
        }
    }
}

pub(crate) fn push_key(path: &mut String, key: &str) {
    let _ = match (text::is_wire_name(key), path.is_empty()) {
        (true, true) => write!(path, "{key}"),
        (true, false) => write!(path, ".{key}"),
        (false, _) => write!(path, "[{}]", text::excerpt(key)),
    };
}

impl Token {
    pub fn integer(integer: i128) -> Self {
        match (u64::try_from(integer), i64::try_from(integer)) {
            (Ok(unsigned), _) => Self::Unsigned(unsigned),
            (_, Ok(signed)) => Self::Signed(signed),
            _ => Self::Rounded(integer as f64),
        }
    }

    /// Whether this is an integer so large that a JavaScript sender may have rounded it.
    pub fn is_inexact_integer(self) -> bool {
        matches!(self, Self::Rounded(_))
            || self.as_integer().is_some_and(|it| it.abs() > Value::MAX_SAFE_INTEGER)
    }

    /// The integer that this token holds, if any. See [`exact_integer`] for floats.
    #[inline]
    pub fn as_integer(self) -> Option<i128> {
        match self {
            Self::Signed(integer) => Some(integer.into()),
            Self::Unsigned(integer) => Some(integer.into()),
            Self::Float(float) => exact_integer(float),
            _ => None,
        }
    }
}
