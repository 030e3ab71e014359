//! Paths and links that lead outside the allowed directories.

use std::fs;

use serde_json::{Value, json};

use crate::server::{Server, Tree};

const OUTSIDE: &str = "outside the allowed directories";

/// Checks that no tool reaches `directory`, which holds the file `secret`.
fn assert_unreachable(server: &mut Server, directory: &str) {
    let path = |name| format!("{directory}/{name}");
    for (tool, arguments) in [
        ("read_file", json!({"path": path("secret")})),
        ("read_file", json!({"path": path("missing")})),
        ("list_directory", json!({"path": directory})),
        ("find_files", json!({"path": directory, "glob": "*"})),
        ("search_files", json!({"path": directory, "pattern": "."})),
        ("save_file", json!({"path": path("new"), "content": ""})),
        ("save_file", json!({"path": path("deep/new"), "content": ""})),
        ("edit_file", json!({"path": path("secret"), "old_text": "hidden", "new_text": ""})),
    ] {
        server.fails(tool, arguments, OUTSIDE);
    }
}

#[test]
fn no_path_leaves_the_directory() {
    let tree = Tree::new(&[("app/src/a", ""), ("app-private/secret", "hidden")]);
    tree.link("app/relative", "../app-private");
    tree.link("app/absolute", tree.path("app-private"));
    tree.link("app/src/chain", "../relative");
    let mut server = tree.serve(&["app"]);
    for directory in
        ["../app-private", "src/../../app-private", "relative", "absolute", "src/chain"]
    {
        assert_unreachable(&mut server, directory);
    }
    for directory in ["app-private", "app/../app-private"] {
        assert_unreachable(&mut server, tree.path(directory).to_str().unwrap());
    }
    assert_eq!(fs::read_dir(tree.path("app-private")).unwrap().count(), 1);
    assert_eq!(tree.read("app-private/secret"), "hidden");
}

#[test]
fn no_link_to_a_file_leaves_the_directory() {
    let tree = Tree::new(&[("app/a", ""), ("secret", "a")]);
    tree.link("app/.gitignore", "../secret");
    tree.link("app/link", "../secret");
    tree.link("app/dangling", "../new");
    tree.link("app/up", "..");
    let mut server = tree.serve(&["app"]);
    for path in ["link", "dangling"] {
        server.fails("read_file", json!({"path": path}), OUTSIDE);
        server.fails("save_file", json!({"path": path, "content": ""}), OUTSIDE);
    }
    assert_eq!(server.ok("find_files", json!({"glob": "*"})), ["a\n"]);
    assert_eq!(server.ok("search_files", json!({"pattern": "a"})).concat(), "Nothing was found.");
    assert!(tree.read("secret") == "a" && !tree.path("new").exists());
}

#[test]
fn each_directory_is_reached_by_its_given_and_its_real_path() {
    let tree = Tree::new(&[("one/a", "1"), ("two/a", "2")]);
    tree.link("link", "two");
    let mut server = tree.serve(&["one", "link"]);
    let listed = format!("{}\n{}\n", tree.path("one").display(), tree.path("two").display());
    assert_eq!(server.ok("allowed_directories", json!({})), [listed]);
    assert_eq!(server.ok("read_file", json!({"path": "a"})), ["1"]);
    for path in ["two/a", "link/a"] {
        assert_eq!(server.ok("read_file", json!({"path": tree.path(path)})), ["2"]);
    }
}

#[test]
fn a_missing_directory_stops_the_server() {
    let output = Tree::new(&[]).command(&["missing"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().starts_with("error: missing: No such file"));
}

fn roots(tree: &Tree, paths: &[&str]) -> Option<Value> {
    let root = |path: &&str| json!({"uri": format!("file://{}", tree.path(path).display())});
    Some(json!({"result": {"roots": paths.iter().map(root).collect::<Value>()}}))
}

#[test]
fn roots_narrow_the_directories() {
    let tree = Tree::new(&[("app/open/a", "1"), ("app/closed/secret", "hidden")]);
    tree.link("app/open/link", "../closed");
    let mut server = tree.serve_with_roots(&["app"], roots(&tree, &["app/open"]));
    assert_eq!(server.ok("read_file", json!({"path": "a"})), ["1"]);
    for directory in ["../closed", "link", tree.path("app/closed").to_str().unwrap()] {
        assert_unreachable(&mut server, directory);
    }
    server.roots = roots(&tree, &["app/closed"]);
    assert_eq!(server.ok("read_file", json!({"path": "secret"})), ["hidden"]);

    let mut server = tree.serve_with_roots(&["app", "--ignore-roots"], roots(&tree, &["app/open"]));
    assert_eq!(server.ok("read_file", json!({"path": "closed/secret"})), ["hidden"]);
}

#[test]
fn roots_never_widen_the_directories() {
    let tree = Tree::new(&[("app/a", ""), ("other/secret", "hidden")]);
    tree.link("app/link", "../other");
    let outside = ["other", "app/link", "app/../other", "app/missing"];
    let mut server = tree.serve_with_roots(&["app"], roots(&tree, &outside));
    server.fails("read_file", json!({"path": tree.path("other/secret")}), "--ignore-roots");

    server.roots = roots(&tree, &["other", "app/link", "", "app"]);
    let listed = format!("{}\n", tree.path("app").display());
    assert_eq!(server.ok("allowed_directories", json!({})), [listed]);
    assert_unreachable(&mut server, tree.path("other").to_str().unwrap());

    server.roots = roots(&tree, &[]);
    server.fails("allowed_directories", json!({}), "--ignore-roots");
}
