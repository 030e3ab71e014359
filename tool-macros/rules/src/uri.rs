//! The syntax of a resource's URI template: the part of RFC 6570 that can be matched unambiguously.

/// One piece of a template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part<'a> {
    /// Text that a URI must match exactly.
    Literal(&'a str),
    /// A variable.
    Variable {
        /// The name between the braces.
        name: &'a str,
        /// Whether it is written `{+name}`, and so may contain `/`, `?` and `#`.
        is_reserved: bool,
    },
}

/// Splits `template` into its parts.
///
/// # Errors
///
/// The error says what is wrong with the template, and what to write.
pub fn parse(template: &str) -> Result<Vec<Part<'_>>, String> {
    let is_scheme = |text: &str| {
        text.starts_with(|first: char| first.is_ascii_alphabetic())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
    };
    if !template.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme)) {
        return Err("a URI starts with a scheme, as in `notes://today`".into());
    }
    let (mut parts, mut rest) = (Vec::new(), template);
    while !rest.is_empty() {
        let (literal, tail) = rest.split_at(rest.find('{').unwrap_or(rest.len()));
        let is_allowed = |it: char| it.is_ascii_graphic() && !"\"<>\\^`|}".contains(it);
        if let Some(bad) = literal.chars().find(|it| !is_allowed(*it)) {
            return Err(format!("a URI cannot contain {bad:?}; percent-encode it"));
        }
        if literal.is_empty() {
            return Err("two variables cannot be adjacent; separate them, as with `/`".into());
        }
        parts.push(Part::Literal(literal));
        let Some(tail) = tail.strip_prefix('{') else { break };
        let (expression, after) = tail.split_once('}').ok_or("a `{` is not closed; add `}`")?;
        let name = expression.strip_prefix('+').unwrap_or(expression);
        if !crate::names::is_wire_name(name) || name.is_empty() {
            return Err(format!(
                "`{{{expression}}}` is not supported; write `{{name}}`, or `{{+name}}` for a value that may contain `/`"
            ));
        }
        if variables(&parts).any(|earlier| earlier == name) {
            return Err(format!("the variable `{name}` appears twice; rename one"));
        }
        parts.push(Part::Variable { name, is_reserved: name != expression });
        rest = after;
    }
    Ok(parts)
}

/// The names of the variables among `parts`, in order.
pub fn variables<'a>(parts: &[Part<'a>]) -> impl Iterator<Item = &'a str> {
    parts.iter().filter_map(|part| match part {
        Part::Variable { name, .. } => Some(*name),
        Part::Literal(_) => None,
    })
}
