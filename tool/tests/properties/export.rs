//! Writes generated schemas, patterns and formatted strings to `target/tmp/ajv`, together with our
//! verdict on each. `.ci/interop/run ajv` compares those verdicts with JavaScript's.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};
use tool::definition::{Format, Pattern};
use tool::invoker::{AI_AGENTS, MCP, ORCHESTRATION};
use tool::schema::Dialect;
use tool::{
    Caller, DynamicTool, InputDefinition, OutputDefinition, Runtime, ToolDefinition, Value,
};

use crate::definitions::Family;
use crate::fixture::{echo, give};
use crate::harness::{Tally, Tape, check};

/// Runs `generate` for each case, and writes all that it returns as one JSON list.
fn export(name: &str, cases: u32, generate: impl AsyncFn(&mut Tape, &Tally) -> Vec<Json>) -> Tally {
    let all = RefCell::new(Vec::new());
    let tally = check(cases, async |tape, tally| {
        let generated = generate(tape, tally).await;
        all.borrow_mut().extend(generated);
    });
    write(name, &json!(all));
    tally
}

fn write(name: &str, cases: &Json) {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ajv");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(format!("{name}.json")), cases.to_string()).unwrap();
}

#[test]
fn input_schemas() {
    const DIALECTS: [Dialect; 5] = [
        Dialect::Standard,
        Dialect::Gemini,
        Dialect::OpenAiCompatible,
        Dialect::OpenAiStrict,
        Dialect::AnthropicStrict,
    ];
    export_schemas(
        "input-schemas",
        |tape| echo(InputDefinition::fields(tape, 3)),
        |tool| DIALECTS.map(|dialect| tool.input_schema_for(dialect)).into(),
    );
}

#[test]
fn output_schemas() {
    export_schemas(
        "output-schemas",
        |tape| give(OutputDefinition::fields(tape, 3), Value::Null),
        |tool| tool.output_schema().into_iter().collect(),
    );
}

/// Exports the schemas of generated tools, as each invoker sees them. The tapes have a fixed seed,
/// so these are the tools that the other properties generate.
fn export_schemas(
    name: &str,
    generate: fn(&mut Tape) -> DynamicTool,
    schemas_of: fn(&ToolDefinition) -> Vec<Value>,
) {
    let tally = export(name, 400, async |tape, tally| {
        let runtime = Runtime::builder().tool(generate(tape)).build().unwrap();
        let mut schemas = Vec::new();
        for invoker in [ORCHESTRATION, MCP, AI_AGENTS] {
            let tools = runtime.catalog(invoker, &Caller::anonymous()).await.unwrap();
            schemas.extend(tools.iter().flat_map(schemas_of).map(|schema| schema.to_json()));
        }
        let text = json!(schemas).to_string();
        let keywords = ["$ref", "anyOf", "allOf", "format"].into_iter();
        keywords.filter(|keyword| text.contains(keyword)).for_each(|keyword| tally.count(keyword));
        schemas
    });
    tally.reached(10, &["$ref", "anyOf", "allOf", "format"]);
}

#[test]
fn patterns() {
    /// Pieces of valid and invalid syntax, separated by spaces.
    const PIECES: &str = r"a b é 😀 1 - , . . ^ $ | * + ? *? {2} {1,3} {2,} {,2} {3,1} { } ( ) (a|é) (?:a+)
        (?<n>a) (?P<n>a) (?i) (?=a) [ ] [^ [a-z] [^a] [é-😀] [\w-] [\w-.] [^] [] [\b] [\-] [^\W\d] && \
        \d \D \w \W \s \S \b \B \- \/ \. \] \_ \a \n \v \0 \1 \cJ \c1 \x41 \x{41} \u00e9 \u{1F600} \u{110000}
        \uD83D \uDE00 [\0-\uD7FF\uE000-\uFFFF] [^\0-\uD7FF\uE000-\uFFFF] \pL \p{L} \P{Ll} \p{letter}
        \p{Greek} \p{sc=Grek} \p{Emoji} [^\p{L}\s]";
    const CHARACTERS: &str =
        "aaabAé😀α1١_-,./]& \n\u{b}\u{8}\0\u{85}\u{a0}\u{2028}\u{feff}\u{e000}";

    let pieces: Vec<_> = PIECES.split_whitespace().collect();
    let characters: Vec<_> = CHARACTERS.chars().collect();
    let tally = export("patterns", 2000, async |tape, tally| {
        let mut case = || {
            let source: String = (0..=tape.below(4)).map(|_| tape.pick(&pieces)).collect();
            let source = if tape.one_in(2) { format!("^{source}$") } else { source };
            let pattern = match Pattern::new(&source) {
                Ok(pattern) => pattern,
                Err(error) => {
                    tally.count("refused");
                    return json!({"pattern": source, "error": error});
                }
            };
            let texts = (0..30).map(|_| {
                let text: String = (0..tape.below(5)).map(|_| tape.pick(&characters)).collect();
                let matches = pattern.allows(&text);
                tally.count(if matches { "matched" } else { "unmatched" });
                json!([text, matches])
            });
            json!({"pattern": source, "texts": texts.collect::<Json>()})
        };
        (0..5).map(|_| case()).collect()
    });
    tally.reached(1000, &["refused", "matched", "unmatched"]);
}

/// The parser lists the names that JavaScript accepts, so every word of that file is a candidate.
#[test]
fn unicode_properties() {
    let source = include_str!("../../../tool-macros/rules/src/pattern/property.rs");
    let words = source.split(|char: char| !char.is_ascii_alphanumeric() && char != '_');
    let names = words.filter(|word| !word.is_empty()).flat_map(|word| {
        [word.to_owned(), word.to_lowercase(), word.replace('_', ""), format!("Is{word}")]
    });
    let mut cases = Vec::new();
    for name in BTreeSet::from_iter(names) {
        for key in ["", "gc=", "Script=", "scx="] {
            let source = format!(r"\p{{{key}{name}}}");
            let Ok(pattern) = Pattern::new(&source) else { continue };
            let texts = ["a", "A", "1", " ", "-", "$", "α", "東", "😀", "\u{2028}"];
            let texts = texts.map(|text| (text, pattern.allows(text)));
            cases.push(json!({"pattern": source, "texts": texts}));
        }
    }
    assert!(cases.len() > 300, "only {} names are accepted", cases.len());
    write("properties", &json!(cases));
}

#[test]
fn formats() {
    const SEEDS: [(Format, &str); 5] = [
        (Format::Date, "2024-02-29 2000-02-28 1900-12-31 0000-04-30"),
        (
            Format::DateTime,
            "2024-02-29T23:59:59Z 2030-01-31t09:30:00.5-01:30 2030-01-31T00:00:59.99999999999999+23:59",
        ),
        (Format::Email, "a@b.org a.b+c@d-e.f.org !#$%&'*+/=?^_`{|}~-@1.2 root@localhost"),
        (
            Format::Uri,
            "https://u:p@a.org:80/b%20?c#d urn:a:b a:/ a:b?c file:///a http://[::1]/ a://[1:2:3:4:5:6:1.2.3.4] a://[1::8]:1",
        ),
        (Format::Uuid, "0192f0c1-7a3b-7c4d-8e5f-0A1B2C3D4E5F"),
    ];
    let characters: Vec<_> = "001236999aFgTZz:::..--++//??##@@%[]_ \n\"\\é١".chars().collect();
    let tally = export("formats", 2000, async |tape, tally| {
        let mut case = || {
            let (format, seeds) = tape.pick(&SEEDS);
            let mut text: Vec<_> = tape.pick(&Vec::from_iter(seeds.split(' '))).chars().collect();
            for _ in 0..tape.below(4) {
                // Inserts, removes or replaces characters.
                let start = tape.below(text.len() + 1);
                let end = text.len().min(start + tape.pick(&[0, 1, 1, 1, 4, 99]));
                text.splice(start..end, (!tape.one_in(3)).then(|| tape.pick(&characters)));
            }
            let text = String::from_iter(text);
            let is_allowed = format.allows(&text);
            tally.count(if is_allowed { format.as_str() } else { "refused" });
            is_allowed.then(|| json!([format.as_str(), text]))
        };
        (0..50).filter_map(|_| case()).collect()
    });
    tally.reached(1000, &["date", "date-time", "email", "uri", "uuid", "refused"]);
}
