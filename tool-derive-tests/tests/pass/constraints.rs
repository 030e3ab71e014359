//! Constraints whose arguments are literals or constants.

use serde_json::json;
use tool::definition::Number;
use tool::{Caller, Context, Entity, Input, Operation, Ref};

use crate::{fields, refused};

const FEW: usize = 2;
const COLDEST: f32 = -1.5;
const LETTERS: &str = "^[a-z]+$";

#[derive(Input, tool::Output)]
struct Limited {
    /// A number.
    #[input(min = -1, max = FEW * 2)]
    small: Option<i8>,
    /// A number.
    #[input(min = 9_007_199_254_740_993, max = u64::MAX - 1)]
    large: Option<u64>,
    /// A number.
    #[input(min = COLDEST, max = 1)]
    float: Option<f64>,
    /// A text.
    #[input(min_length = FEW, max_length = FEW + 1)]
    #[input(pattern = LETTERS)]
    text: Option<String>,
    /// An address.
    #[input(format = "email")]
    email: Option<String>,
    /// Rows of numbers.
    #[input(max_items = FEW, each(min_items = 1, each(max = FEW)))]
    rows: Option<Vec<Vec<u8>>>,
}

crate::derives::echo!(limited: Limited);

#[test]
fn bounds_are_exact() {
    let fields = fields::<Limited>();
    let bounds =
        |at: usize| fields[at].constraints().min.zip(fields[at].constraints().max).unwrap();
    assert_eq!(bounds(0), (Number::Integer(-1), Number::Integer(4)));
    assert_eq!(bounds(1), (Number::from((1_u64 << 53) + 1), Number::from(u64::MAX - 1)));
    assert_eq!(bounds(2), (Number::Float(-1.5), Number::Integer(1)));
}

#[test]
fn each_is_enforced() {
    let fitting =
        json!({"small": 4, "float": -1.5, "text": "abc", "email": "a@example.org", "rows": [[2]]});
    assert_eq!(crate::call("limited", json!({"value": fitting})), fitting);
    for (value, path) in [
        (json!({"small": 5}), "small"),
        (json!({"large": u64::MAX}), "large"),
        (json!({"float": -1.6}), "float"),
        (json!({"text": "a"}), "text"),
        (json!({"text": "abcd"}), "text"),
        (json!({"text": "AB"}), "text"),
        (json!({"email": "a"}), "email"),
        (json!({"rows": [[1], [1], [1]]}), "rows"),
        (json!({"rows": [[]]}), "rows[0]"),
        (json!({"rows": [[3]]}), "rows[0][0]"),
    ] {
        assert_eq!(refused("limited", json!({"value": value})), [format!("value.{path}")]);
    }
}

/// An entity that no caller may access.
pub struct User;

impl Entity for User {
    const TYPE: &'static str = "user";

    fn id(&self) -> Option<String> {
        Some("1".to_owned())
    }

    async fn load(_: &str, _: &Context) -> tool::Result<Option<Self>> {
        Ok(None)
    }

    fn allows(&self, _: &Caller, _: Operation) -> bool {
        false
    }
}

#[derive(Input)]
struct Team {
    /// Who is in it.
    #[input(access = "read", raw_ids)]
    _members: Option<Vec<Ref<User>>>,
}

#[test]
fn entities_take_their_own_options() {
    let members = &fields::<Team>()[0];
    assert_eq!(members.access(), Some(Operation::Read));
    assert!(members.takes_raw_ids());
}
