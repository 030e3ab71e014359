//! Checks the import against schemas that other people wrote, which are not in this repository.
//!
//! `docs/dynamic.md` says where they come from and how to run these tests.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Value as Json, json};

use crate::harness::check;
use crate::import::Imported;

/// Returns each JSON value in each file of a directory.
fn read_all(directory: &Path) -> Vec<(PathBuf, Json)> {
    let paths: BTreeSet<_> =
        fs::read_dir(directory).unwrap().map(|it| it.unwrap().path()).collect();
    let mut values = Vec::new();
    for path in paths.into_iter().filter(|path| path.is_file()) {
        let text = fs::read_to_string(&path).unwrap();
        let stream = serde_json::Deserializer::from_str(&text).into_iter();
        values.extend(stream.map(|value| (path.clone(), value.unwrap())));
    }
    values
}

/// Calls `change` for each object within `schema`, except within constants.
fn edit(schema: &mut Json, change: &impl Fn(&mut serde_json::Map<String, Json>)) {
    match schema {
        Json::Array(items) => items.iter_mut().for_each(|item| edit(item, change)),
        Json::Object(map) => {
            change(map);
            let inner =
                map.iter_mut().filter(|(key, _)| !["const", "enum"].contains(&key.as_str()));
            inner.for_each(|(_, value)| edit(value, change));
        }
        _ => {}
    }
}

/// Makes `schema` that of an object's only property, because a tool's inputs are an object.
fn wrap(mut schema: Json, dialect: &str) -> Json {
    let mut take = |keyword| schema.as_object_mut().and_then(|it| it.remove(keyword));
    let (dialect, _) = (take("$schema").unwrap_or(dialect.into()), take("$id"));
    edit(&mut schema, &|map| {
        if let Some(Json::String(path)) = map.get_mut("$ref")
            && (path == "#" || path.starts_with("#/"))
        {
            path.insert_str(1, "/properties/value");
        }
    });
    json!({"$schema": dialect, "properties": {"value": schema}, "required": ["value"]})
}

#[tokio::test]
#[ignore = "needs a copy of the JSON Schema Test Suite in `JSON_SCHEMA_SUITE`"]
async fn every_verdict_of_the_official_suite_agrees() {
    let suite = PathBuf::from(env::var("JSON_SCHEMA_SUITE").unwrap()).join("tests");
    for (draft, dialect) in [
        ("draft2020-12", "https://json-schema.org/draft/2020-12/schema"),
        ("draft7", "http://json-schema.org/draft-07/schema#"),
    ] {
        let (mut accepted, mut verdicts, mut refused) = (0, 0, BTreeMap::<_, u32>::new());
        let files = read_all(&suite.join(draft));
        // The suite treats formats as annotations, and we enforce them.
        let files = files.iter().filter(|(path, _)| !path.ends_with("format.json"));
        for group in files.flat_map(|(_, groups)| groups.as_array().unwrap()) {
            let schema = wrap(group["schema"].clone(), dialect);
            match Imported::new("suite", "Echoes.", &schema, &["value"]) {
                Ok(imported) => {
                    accepted += 1;
                    for test in group["tests"].as_array().unwrap() {
                        let value = json!({"value": test["data"]});
                        imported.expect(&value, test["valid"] == true, &schema).await;
                        verdicts += 1;
                    }
                }
                Err(why) if why.contains("would both be sent as") => {
                    *refused.entry("names that collide".to_owned()).or_default() += 1;
                }
                Err(why) => {
                    let keyword = why.split_once("imported: `").expect(&why).1.split('`').next();
                    *refused.entry(keyword.unwrap().to_owned()).or_default() += 1;
                }
            }
        }
        let total: u32 = refused.values().sum();
        println!("{draft}: {accepted} accepted, {verdicts} verdicts, {total} refused: {refused:?}");
        assert!(accepted > 100);
    }
}

#[test]
#[ignore = "needs MCP tools or Berkeley function-calling data in the directory `TOOL_LISTS`"]
fn real_tools_build_and_keep_their_meaning() {
    let mut tools = BTreeMap::new();
    for (_, entry) in read_all(env::var("TOOL_LISTS").unwrap().as_ref()) {
        let listed = entry["function"].as_array().cloned().unwrap_or(vec![entry]);
        tools.extend(listed.into_iter().map(|tool| (tool.to_string(), tool)));
    }
    let mut built = 0;
    for tool in tools.values() {
        let [id, description] = ["name", "description"].map(|key| tool[key].as_str().unwrap());
        let mut schema = tool.get("inputSchema").unwrap_or(&tool["parameters"]).clone();
        let Ok(imported) =
            Imported::new(id, description, &schema, &[]).inspect_err(|why| println!("{why}"))
        else {
            continue;
        };
        // The `jsonschema` crate does not know Python's names for types.
        edit(&mut schema, &|map| match map.get("type").and_then(Json::as_str) {
            Some("dict") => map["type"] = "object".into(),
            Some("float") => map["type"] = "number".into(),
            Some("tuple") => map["type"] = "array".into(),
            Some("any") => drop(map.remove("type")),
            _ => {}
        });
        check(8, async |tape, tally| imported.compare(&schema, tape, tally).await);
        built += 1;
    }
    println!("{built} of {} tools build as written", tools.len());
    assert!(built * 100 >= tools.len() * 99);
}
