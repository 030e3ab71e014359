use tool::{Input, Output};

#[derive(Input)]
struct Address {
    street: String,
    ///
    city: String,
}

#[derive(Output)]
struct Receipt {
    total: u32,
}

#[derive(Input, Output)]
enum Payment {
    Cash,
    Card { number: String },
}

fn main() {}
