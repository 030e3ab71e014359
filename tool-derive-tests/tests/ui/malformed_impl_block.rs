use tool::tool;

struct Desk<T = ()>(T);

#[tool(operation = "read", errors = "all", prefix = "a:b")]
impl Desk {
    /// Opens.
    #[tool]
    fn open(&mut self) {}
}

#[tool]
impl<T> Desk<T> {
    /// Closes.
    #[tool]
    fn close(&self) {}
}

#[tool]
impl Drop for Lamp {
    fn drop(&mut self) {}
}

struct Lamp;

#[tool]
impl Lamp {
    fn light(&self) {}
}

fn main() {}
