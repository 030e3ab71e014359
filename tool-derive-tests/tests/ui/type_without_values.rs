use tool::{Input, Output};

#[derive(Input)]
enum Never {}

#[derive(Output)]
union Bits {
    integer: u32,
    float: f32,
}

fn main() {}
