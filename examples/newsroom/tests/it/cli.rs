use serde_json::json;

use crate::newsroom::Newsroom;

#[test]
fn list_shows_what_the_caller_may_use_and_says_what_is_hidden() {
    let newsroom = Newsroom::new();
    let plain = newsroom.run("list");
    assert!(plain.stdout.contains("search_nodes") && !plain.stdout.contains("delete_node"));
    assert!(
        plain
            .stderr
            .contains("tools are hidden for lack of a grant: --grant administer --grant delete")
    );
    let narrowed = newsroom.run("--grant delete list --grant publish GOOD page");
    assert_eq!(narrowed.stdout.lines().count(), 2);
    assert!(narrowed.stdout.contains("delete_node  write, destructive  Deletes"));
    let all = newsroom.json("list --grant *");
    for operation in ["explain", "read", "transform", "trigger", "write"] {
        assert!(all.as_array().unwrap().iter().any(|tool| tool["operation"] == operation));
    }
}

#[test]
fn list_and_info_show_prompts_and_resources_to_the_invokers_that_have_them() {
    let newsroom = Newsroom::new();
    for (invoker, is_listed) in [("cli", true), ("mcp", true), ("ai_agents", false)] {
        let list = newsroom.run(&format!("list --invoker {invoker}")).stdout;
        let info = newsroom.run(&format!("info prompt:review --invoker {invoker}")).stdout;
        assert_eq!(list.contains("prompt:review") && list.contains("resource:node"), is_listed);
        assert_eq!(info.contains("Review (prompt)") && info.contains("  focus: "), is_listed);
    }
    let found = newsroom.json("list newsroom://");
    assert_eq!([&found[0]["role"], &found[0]["uri"]], ["resource", "newsroom://nodes/{node}"]);
    let info = newsroom.run("info resource:node").stdout;
    assert!(info.contains("URI: newsroom://nodes/{node} (text/markdown)"), "{info}");
    assert!(!info.contains("Outputs"), "{info}");
    assert!(newsroom.run("run prompt:review").stderr.contains("no tool"));
}

#[test]
fn info_shows_an_invokers_view() {
    let newsroom = Newsroom::new();
    let for_people = newsroom.run("info notify_user --grant notify").stdout;
    assert!(
        for_people.contains("  text: string, min_length 1, max_length 500\n      What it says.")
    );
    assert!(!for_people.contains("sender"));
    let key = |invoker| {
        newsroom.json(&format!("info issue_key --grant * --invoker {invoker}"))["output_schema"]["properties"]["key"].take()
    };
    assert!(key("cli").is_object() && key("ai_agents").is_null());
    assert!(
        newsroom
            .run("info latest_article --invoker ai_agents")
            .stdout
            .contains("agents::user_by_email")
    );
}

#[test]
fn pairs_are_read_by_their_inputs_type_under_any_invoker() {
    let newsroom = Newsroom::new();
    let created = newsroom.outputs(
        "create_article --grant * title=1.10 body=[a=b author=3 tags=a tags=[\"b\",\"c\"]",
    );
    let read = newsroom
        .outputs(&format!("read_node --as city node={}", created["article"].as_str().unwrap()));
    assert_eq!(
        (&read["title"], &read["body"], &read["tags"]),
        (&json!("1.10"), &json!("[a=b"), &json!(["a", "b", "c"]))
    );
}

#[test]
fn input_comes_inline_from_a_file_or_from_stdin() {
    let newsroom = Newsroom::new();
    let windows = "\u{feff}{\r\n  \"text\": \"två ord\"\r\n}\r\n";
    std::fs::write(newsroom.0.path().join("in.json"), windows).unwrap();
    let expected = json!({"words": 2, "minutes": 1});
    assert_eq!(newsroom.outputs("reading_time --input {\"text\":\"a~b\"}"), expected);
    assert_eq!(newsroom.outputs("reading_time --input @in.json"), expected);
    assert_eq!(newsroom.outputs("reading_time --input @in.json text=a")["words"], 1);
    assert!(
        newsroom
            .pipe("run reading_time --input -", windows.as_bytes())
            .stdout
            .contains("\"words\": 2")
    );
}

/// Encodes text as UTF-16 with a byte-order mark, as `>` does in Windows PowerShell.
fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn utf16_gives_the_same_result_as_utf8() {
    let newsroom = Newsroom::new();
    let snapshot = newsroom.run("catalog").stdout;
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let input = utf16(r#"{"title": "Tromsø 🚢", "body": "b", "author": "3"}"#, to_bytes);
        std::fs::write(newsroom.0.path().join("in.json"), &input).unwrap();
        for source in ["@in.json", "-"] {
            let stdin = if source == "-" { &input[..] } else { &[] };
            let ran =
                newsroom.pipe(&format!("run create_article --grant * --input {source}"), stdin);
            assert!(ran.stdout.starts_with("Created \"Tromsø 🚢\"."), "{}", ran.stderr);
        }
        std::fs::write(newsroom.0.path().join("old.json"), utf16(&snapshot, to_bytes)).unwrap();
        let ran = newsroom.run("catalog --check old.json");
        assert_eq!((ran.code, ran.stderr.as_str()), (0, "changes: 0, breaking: 0\n"));
    }
}

#[test]
fn malformed_text_is_refused_and_never_replaced() {
    let newsroom = Newsroom::new();
    let valid = utf16(r#"{"text": "🚢"}"#, u16::to_le_bytes);
    let lone_surrogate = [&valid[..24], &valid[26..]].concat();
    for (bytes, encoding) in [
        (&b"{\"text\": \"Troms\xf8\"}"[..], "UTF-8"),
        (&lone_surrogate, "UTF-16LE"),
        (&valid[..valid.len() - 1], "UTF-16LE"),
    ] {
        for command in ["run reading_time --input -", "catalog --check -"] {
            let ran = newsroom.pipe(command, bytes);
            let expected =
                format!("error: cannot read stdin: it is not valid {encoding}; save it as UTF-8\n");
            assert_eq!((ran.code, ran.stderr), (2, expected));
        }
    }
}

#[test]
fn empty_input_does_not_run_the_tool_with_its_defaults() {
    let newsroom = Newsroom::new();
    let blank_utf16 = utf16("\r\n", u16::to_le_bytes);
    for (bytes, problem) in [
        (&b""[..], "empty"),
        (b" \r\n", "empty"),
        ("\u{feff}".as_bytes(), "empty"),
        (&blank_utf16, "empty"),
        (b"null\n", "null"),
    ] {
        std::fs::write(newsroom.0.path().join("in.json"), bytes).unwrap();
        for (ran, source) in [
            (newsroom.run("run search_nodes --input @in.json"), "in.json"),
            (newsroom.pipe("run search_nodes page=1 --input -", bytes), "stdin"),
        ] {
            let expected =
                format!("error: {source} is {problem}; to run with no inputs, write {{}}\n");
            assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr), (2, "", expected));
        }
    }
    assert_eq!(newsroom.run("run search_nodes --input=").code, 2);
    // An empty string is not an empty object that was encoded twice.
    assert_eq!(newsroom.run("run search_nodes --input \"\"").code, 1);
    assert_eq!(newsroom.run("run search_nodes --input {}").code, 0);
}

#[test]
fn a_failure_has_its_kind_and_violations() {
    let expected = json!({
        "success": false,
        "kind": "invalid_input",
        "error": "invalid input: per_page: expected 1 to 1000, got 1001",
        "violations": [{"path": "per_page", "message": "expected 1 to 1000, got 1001"}],
    });
    assert_eq!(Newsroom::new().json("run search_nodes per_page=1001"), expected);
}

#[test]
fn mistakes_name_their_remedy_and_set_the_exit_code() {
    let newsroom = Newsroom::new();
    for (arguments, code, remedy) in [
        ("run serch_nodes", 1, "did you mean \"search_nodes\""),
        ("info search", 1, "did you mean \"search_nodes\""),
        ("run publish_article article=7", 1, "add --grant publish"),
        ("run delete_node node=1 --grant *", 1, "add --yes"),
        ("run search_nodes tram", 2, "is not NAME=VALUE"),
        ("run search_nodes page=1 page=2", 2, "page is given twice"),
        ("run search_nodes --input @absent.json", 2, "cannot read absent.json"),
        ("run search_nodes --invoker mpc", 2, "no invoker \"mpc\""),
        ("lst", 2, "list"),
    ] {
        let ran = newsroom.run(arguments);
        assert_eq!((ran.code, ran.stdout.as_str()), (code, ""), "{arguments}");
        assert!(ran.stderr.contains(remedy), "{arguments}: {}", ran.stderr);
    }
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let ran = Newsroom::new()
        .run("run create_article --grant * author=3 body=b title=\x1b[2J\u{9b}\u{202e}");
    assert!(ran.stdout.starts_with(r#"Created "\u001b[2J\u009b\u202e"."#), "{}", ran.stdout);
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let newsroom = Newsroom::new();
    let mut child =
        newsroom.command().args(["run", "search_nodes", "per_page=1000"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
