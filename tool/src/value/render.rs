//! From a [`Document`] to JSON text, by way of serde_json's writer.

use serde::{Serialize, Serializer};

use super::document::{Document, NodeId, Token};

impl Document {
    pub fn json(&self, id: NodeId) -> String {
        let mut json = Vec::with_capacity(self.text.len() + self.nodes.len() * 10);
        serde_json::to_writer(&mut json, &View(self, id)).expect("a document is valid JSON");
        String::from_utf8(json).expect("serde_json writes UTF-8")
    }
}

struct View<'a>(&'a Document, NodeId);

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(document, id) = *self;
        match document.token(id) {
            Token::Absent | Token::Null => out.serialize_unit(),
            Token::Bool(bool) => out.serialize_bool(bool),
            Token::Signed(integer) => out.serialize_i64(integer),
            Token::Unsigned(integer) => out.serialize_u64(integer),
            Token::Float(float) => out.serialize_f64(float),
            Token::Text(span) => out.serialize_str(document.str(span)),
            Token::Entity(index) => document.entities[index as usize].wire().serialize(out),
            Token::List(_) => {
                out.collect_seq(document.children(id).map(|(id, _)| View(document, id)))
            }
            Token::Map(_) => out.collect_map(
                document
                    .children(id)
                    .map(|(id, node)| (document.str(node.key), View(document, id))),
            ),
        }
    }
}
