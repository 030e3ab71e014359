//! Checks a literal `pattern`. The runtime checks constants by the same rules.

use regex_syntax::ast::{self, AssertionKind, Ast, ClassSetBinaryOp, ClassSetItem, Visitor};

/// What is wrong with the pattern, if anything.
pub fn check(pattern: &str) -> Result<(), String> {
    let ast = ast::parse::Parser::new().parse(pattern).map_err(|error| {
        let at = pattern[..error.span().start.offset].chars().count() + 1;
        format!("this pattern does not parse at character {at}: {}", error.kind())
    })?;
    ast::visit(&ast, RustOnly).map_err(|syntax| format!("JSON Schema patterns have no {syntax}"))
}

/// Refuses the syntax that callers, who read a pattern as JavaScript's, would not understand.
struct RustOnly;

impl Visitor for RustOnly {
    type Output = ();
    type Err = &'static str;

    fn finish(self) -> Result<(), Self::Err> {
        Ok(())
    }

    fn visit_pre(&mut self, ast: &Ast) -> Result<(), Self::Err> {
        const FLAGS: &str = "flags such as `(?i)`; spell out both cases, as in `[aA]`";
        match ast {
            Ast::Flags(_) => Err(FLAGS),
            Ast::Group(group) if group.flags().is_some_and(|it| !it.items.is_empty()) => Err(FLAGS),
            Ast::Assertion(assertion) => match assertion.kind {
                AssertionKind::StartLine
                | AssertionKind::EndLine
                | AssertionKind::WordBoundary
                | AssertionKind::NotWordBoundary => Ok(()),
                _ => Err(r"`\A`, `\z`, `\<` or `\>`; write `^`, `$` or `\b`"),
            },
            _ => Ok(()),
        }
    }

    fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), Self::Err> {
        match item {
            ClassSetItem::Bracketed(_) | ClassSetItem::Ascii(_) => {
                Err(r"classes within classes; list the characters, and write a bracket as `\[`")
            }
            _ => Ok(()),
        }
    }

    fn visit_class_set_binary_op_pre(&mut self, _: &ClassSetBinaryOp) -> Result<(), Self::Err> {
        Err("operations on classes; list the characters")
    }
}
