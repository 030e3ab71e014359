use tool::event::{InputNormalize, OutputNormalize};
use tool::{InputDefinition, OutputDefinition};

// Called through pointers, so that the errors quote none of `tool`'s source.

fn input(event: &mut InputNormalize<'_>, definition: OutputDefinition) {
    let set: fn(_, _) = InputNormalize::set;
    set(event, definition);
}

fn output(event: &mut OutputNormalize<'_>, definition: InputDefinition) {
    let set: fn(_, _) = OutputNormalize::set;
    set(event, definition);
}

fn main() {}
