//! Writing and editing, which must not lose what is in a file.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::server::Tree;

fn edit(path: &str, old: &str, new: &str) -> Value {
    json!({"path": path, "old_text": old, "new_text": new})
}

#[test]
fn a_new_file_gets_its_directories() {
    let tree = Tree::new(&[("file", "kept")]);
    let mut server = tree.serve(&["."]);
    for (content, message) in [("null", "Created a/b/c."), ("", "Replaced a/b/c.")] {
        let written = server.ok("save_file", json!({"path": "a/b/c", "content": content}));
        assert!(written.concat().contains(message), "{written:?}");
        assert_eq!(tree.read("a/b/c"), content);
    }
    server.fails("save_file", json!({"path": "a", "content": ""}), "not a regular file");
    server.fails("save_file", json!({"path": "file/a", "content": ""}), "Not a directory");
    server.fails("save_file", json!({"path": "new/", "content": ""}), "not a regular file");
    assert_eq!(tree.read("file"), "kept");
}

#[test]
fn only_content_that_the_agent_has_seen_is_overwritten() {
    let tree = Tree::new(&[("a", "1\n2\n")]);
    let mut server = tree.serve(&["."]);
    let write = json!({"path": "a", "content": "new"});
    server.fails("save_file", write.clone(), "Read all of it");
    server.ok("read_file", json!({"path": "a", "line_count": 1}));
    server.ok("edit_file", edit("a", "1", "3"));
    server.fails("save_file", write.clone(), "Read all of it");

    server.ok("read_file", json!({"path": "a"}));
    tree.write("a", "3\n4\n");
    server.ok("edit_file", edit("a", "3", "5"));
    server.fails("save_file", write.clone(), "has changed");
    assert_eq!(tree.read("a"), "5\n4\n");

    server.ok("read_file", json!({"path": tree.path("a")}));
    server.ok("edit_file", edit("a", "5", "6"));
    server.ok("save_file", write);
    assert_eq!(tree.read("a"), "new");
}

#[test]
fn an_edit_needs_one_exact_match() {
    let tree = Tree::new(&[("a", "x = 1\r\ny = 1\r\n===")]);
    tree.write("latin1", b"caf\xe9");
    let mut server = tree.serve(&["."]);
    for (old, error) in [
        ("x=1", "must match exactly"),
        ("= 1", "more than once"),
        ("==", "more than once"),
        ("1\ny", r"lines end in \r\n"),
        ("", "at least 1"),
    ] {
        server.fails("edit_file", edit("a", old, "?"), error);
    }
    server.fails("edit_file", edit("latin1", "c", "C"), "not UTF-8");
    assert!(server.ok("edit_file", edit("a", "y", "$0")).concat().contains("at line 2"));
    let all = json!({"path": "a", "old_text": " = 1", "new_text": "", "replace_all": true});
    assert!(server.ok("edit_file", all).concat().contains("in 2 places"));
    assert_eq!(tree.read("a"), "x\r\n$0\r\n===");

    tree.write("a", "x".repeat(10_000));
    let new = "y".repeat(10_000);
    let all = json!({"path": "a", "old_text": "x", "new_text": new, "replace_all": true});
    server.fails("edit_file", all, "too large");
}

#[test]
fn permissions_and_links_survive() {
    let tree = Tree::new(&[("bin/run", "old"), ("locked", "old")]);
    fs::set_permissions(tree.path("bin/run"), Permissions::from_mode(0o750)).unwrap();
    fs::set_permissions(tree.path("locked"), Permissions::from_mode(0o444)).unwrap();
    tree.link("link", "bin/run");
    let mut server = tree.serve(&["."]);
    server.ok("edit_file", edit("link", "old", "new"));
    assert_eq!(tree.read("bin/run"), "new");
    assert!(tree.path("link").is_symlink());
    assert_eq!(tree.path("bin/run").metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(fs::read_dir(tree.path("bin")).unwrap().count(), 1);
    server.fails("edit_file", edit("locked", "old", "new"), "read-only");
}

#[test]
fn read_only_leaves_out_the_tools_that_write() {
    let tree = Tree::new(&[]);
    let count = |flags| tree.serve(flags).request("tools/list", json!({}))["tools"].to_string();
    let (all, reading) = (count(&["."]), count(&[".", "--read-only"]));
    assert_eq!(all.matches(r#""readOnlyHint":false"#).count(), 2);
    assert!(reading.contains("read_file") && !reading.contains(r#""readOnlyHint":false"#));
}
