//! Reading, listing, finding and searching, and the limit on what they return.

use serde_json::json;

use crate::server::Tree;

#[test]
fn lines_are_returned_exactly() {
    let tree = Tree::new(&[("a", "\u{feff}one\r\n\t\"two\"\nthree"), ("empty", "")]);
    let mut server = tree.serve(&["."]);
    assert_eq!(server.ok("read_file", json!({"path": tree.path("a")})), [tree.read("a")]);
    assert_eq!(server.ok("read_file", json!({"path": "a", "start_line": 3})), ["three"]);
    assert_eq!(
        server.ok("read_file", json!({"path": "a", "start_line": 2, "line_count": 1})),
        ["\t\"two\"\n", "The file has 3 lines. Continue at start_line 3."]
    );
    assert_eq!(server.ok("read_file", json!({"path": "empty"})).concat(), "The file is empty.");
    server.fails("read_file", json!({"path": "a", "start_line": 4}), "last line is 3");
}

#[test]
fn what_cannot_be_read_is_explained() {
    let tree = Tree::new(&[("src/a", "")]);
    tree.write("latin1", b"caf\xe9");
    std::fs::File::create(tree.path("huge")).unwrap().set_len(33 << 20).unwrap();
    std::os::unix::net::UnixListener::bind(tree.path("socket")).unwrap();
    let mut server = tree.serve(&["."]);
    for (path, error) in [
        ("missing", "missing: No such file"),
        ("src", "src is not a regular file"),
        ("socket", "socket is not a regular file"),
        ("latin1", "latin1 is not UTF-8"),
        ("huge", "huge is too large"),
    ] {
        server.fails("read_file", json!({"path": path}), error);
    }
    server.fails("search_files", json!({"pattern": "("}), "unclosed group");
    server.fails("find_files", json!({"glob": "[a"}), "unclosed character class");
}

#[test]
fn a_long_file_is_read_in_parts() {
    let content: String = (0..500).map(|line| format!("línea {line}\n")).collect();
    let tree = Tree::new(&[("long", &content)]);
    let mut server = tree.serve(&[".", "--max-output=1000"]);
    let mut joined = String::new();
    while joined.len() < content.len() {
        let start = joined.lines().count() + 1;
        let blocks = server.ok("read_file", json!({"path": "long", "start_line": start}));
        assert!((1..=1000).contains(&blocks[0].len()));
        joined += &blocks[0];
        let next = format!("start_line {}.", joined.lines().count() + 1);
        assert!(joined == content || blocks[1].ends_with(&next), "{blocks:?}");
    }
    assert_eq!(joined, content);
}

#[test]
fn every_result_is_bounded_and_says_when_it_was_cut() {
    let tree = Tree::new(&[("wide", &"€".repeat(5000))]);
    (0..300).for_each(|number| tree.write(&format!("file{number}"), "needle"));
    let mut server = tree.serve(&[".", "--max-output=1000"]);
    for (tool, arguments, note) in [
        ("read_file", json!({"path": "wide"}), "only its start"),
        ("list_directory", json!({}), "more results"),
        ("find_files", json!({"glob": "*"}), "more results"),
        ("search_files", json!({"pattern": "needle"}), "more results"),
    ] {
        let blocks = server.ok(tool, arguments);
        assert!((950..=1000).contains(&blocks[0].len()) && blocks[1].contains(note), "{blocks:?}");
    }
    let expected = format!("wide:1:{} [the line continues]\n", "€".repeat(133));
    assert_eq!(server.ok("search_files", json!({"pattern": "€"})), [expected]);
}

#[test]
fn finding_follows_the_rules_of_git() {
    let tree = Tree::new(&[
        (".gitignore", "/target\n*.log\n"),
        (".git/a.rs", ""),
        ("a.rs", ""),
        ("src/.gitignore", "!keep.log\n/z.rs\n"),
        ("src/drop.log", ""),
        ("src/keep.log", ""),
        ("src/target/b.rs", ""),
        ("src/z.rs", ""),
        ("target/c.rs", ""),
        ("z.rs", ""),
    ]);
    tree.link("src/loop", "..");
    let mut server = tree.serve(&["."]);
    for (path, glob, expected) in [
        (".", "*.rs", "a.rs\nsrc/target/b.rs\nz.rs\n"),
        (".", "./*.rs", "a.rs\nz.rs\n"),
        (".", "src/**/*.{rs,log}", "src/keep.log\nsrc/target/b.rs\n"),
        ("src/", "*.log", "src/keep.log\n"),
        ("target", "*", "target/c.rs\n"),
        (".", "*.py", "Nothing was found."),
    ] {
        assert_eq!(server.ok("find_files", json!({"path": path, "glob": glob})).concat(), expected);
    }
    let listed = ".gitignore\ndrop.log\nkeep.log\nloop@\ntarget/\nz.rs\n";
    assert_eq!(server.ok("list_directory", json!({"path": "src"})), [listed]);
}

#[test]
fn searching_prints_as_grep_does() {
    let tree =
        Tree::new(&[("a.rs", "one\r\nTwo\r\nthree\r\n"), ("b.md", "two\n"), ("c", "\0two\n")]);
    let mut server = tree.serve(&["."]);
    for (arguments, expected) in [
        (json!({"pattern": "two"}), "b.md:1:two\n"),
        (json!({"pattern": "^two$", "ignore_case": true}), "a.rs:2:Two\nb.md:1:two\n"),
        (json!({"pattern": "wo", "glob": "*.md"}), "b.md:1:two\n"),
        (
            json!({"pattern": "wo", "path": "a.rs", "context": 1}),
            "a.rs-1-one\na.rs:2:Two\na.rs-3-three\n",
        ),
    ] {
        assert_eq!(server.ok("search_files", arguments), [expected]);
    }
}
