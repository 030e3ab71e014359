//! A program that depends on a crate of tools but never names it, and so has none.

#[test]
fn the_error_says_how_to_link_them() {
    let error = renamed::Runtime::builder().build().unwrap_err();
    let [problem] = error.problems() else { panic!("{error}") };
    assert!(
        problem.contains("no tools") && problem.contains("`use that_crate as _;`"),
        "{problem}"
    );
}
