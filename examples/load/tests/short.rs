//! Keeps the load test working.
#![cfg(target_os = "linux")]

use std::process::Command;

#[test]
fn a_few_thousand_calls_break_no_promise() {
    let output = Command::new(env!("CARGO_BIN_EXE_load")).arg("5000").output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success() && said.contains("violations: 0"), "{said}");
}
