#[derive(tool::Input)]
#[input(mixed)]
enum Who {
    Number(u64),
    Nobody,
    Named(String, String),
}

#[derive(tool::Input)]
#[input(mixed)]
struct Wrapper(u8);

fn main() {}
