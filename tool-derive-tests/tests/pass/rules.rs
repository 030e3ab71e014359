//! Names and bounds. The macros compare bounds themselves, so those cases run against both them and
//! `Builder::build`.
//!
//! The cases for doc sections are in `tests/doc_sections.rs`, because they make `build` fail.

#[path = "../../../tool-macros/src/bound.rs"]
mod in_macros;

use tool::definition::Number;
use tool::{DynamicTool, InputDefinition, Value};

use self::in_macros::Bound;

fn dynamic_tool(id: &str) -> DynamicTool {
    DynamicTool::new(id, "Does nothing.", async |_, _| Ok(Value::Null))
}

fn builds(tool: DynamicTool) -> bool {
    crate::builder().tool(tool).build().is_ok()
}

fn builds_with(input: InputDefinition) -> bool {
    builds(dynamic_tool("rule_case").input(input))
}

#[test]
fn names_and_ids() {
    let long = |length| "a".repeat(length);
    // Each case is a text, whether it is a valid name, and whether it is a valid tool id.
    for (text, is_name, is_id) in [
        ("a", true, true),
        ("_Name_2", true, true),
        (&long(64), true, true),
        (&long(65), true, false),
        ("", false, false),
        ("2nd", true, false),
        ("two words", true, false),
        ("a-b", true, true),
        ("a.b", true, true),
        ("-a", true, false),
        ("größe", true, false),
        ("a:b", true, true),
        ("a:b:c", true, false),
        (":b", true, false),
        ("a:", true, false),
        ("a:2nd", true, false),
        (&format!("a:{}", long(61)), true, true),
        (&format!("a:{}", long(62)), true, false),
    ] {
        let input = InputDefinition::new::<u8>(text, "A number.");
        assert_eq!(builds_with(input), is_name, "`build`, on the name {text:?}");
        assert_eq!(builds(dynamic_tool(text)), is_id, "`build`, on the id {text:?}");
    }
}

#[test]
fn bounds_on_numbers() {
    use Bound::{Float, Integer};

    let number = |bound| match bound {
        Integer(integer) => Number::Integer(integer),
        Float(float) => Number::Float(float),
    };
    for (min, max, is_valid) in [
        (Integer(1), Integer(2), true),
        (Integer(2), Integer(2), true),
        (Integer(-1), Integer(-2), false),
        (Float(0.5), Float(0.25), false),
        (Float(0.0), Float(-0.0), true),
        (Integer(1), Float(1.0), true),
        (Integer(1), Float(0.5), false),
        (Float(-1.5), Integer(-2), false),
        // These two integers are equal as floats.
        (Integer((1 << 53) + 1), Integer(1 << 53), false),
    ] {
        let input = InputDefinition::new::<f64>("a", "A number.").min(number(min)).max(number(max));
        assert_eq!(!min.exceeds(max), is_valid, "the macro, on {min:?} to {max:?}");
        assert_eq!(builds_with(input), is_valid, "`build`, on {min:?} to {max:?}");
    }
}

#[test]
fn bounds_on_lengths_and_items() {
    for (min, max, is_valid) in [(0, 0, true), (1, 2, true), (2, 2, true), (1, 0, false)] {
        let text = InputDefinition::new::<String>("a", "A text.").min_length(min).max_length(max);
        let list = InputDefinition::new::<Vec<u8>>("a", "A list.").min_items(min).max_items(max);
        let exceeds = Bound::Integer(min as i128).exceeds(Bound::Integer(max as i128));
        assert_eq!(
            [!exceeds, builds_with(text), builds_with(list)],
            [is_valid; 3],
            "{min} to {max}"
        );
    }
}
