//! Arguments are read correctly under an allocator that packs allocations without gaps, where the
//! parser's scratch buffer can start exactly at the end of the source.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[test]
fn strings_with_escapes_are_read_at_every_length() {
    let mut kept = Vec::new();
    for length in (0..70).cycle().take(7000) {
        let text = format!("{}\n", "a".repeat(length));
        let parsed: tool::Value = serde_json::json!({"text": text}).to_string().parse().unwrap();
        assert_eq!(parsed["text"].as_str(), Some(&*text));
        // Keeping some memory moves the next allocations to fresh, adjacent blocks.
        kept.push(vec![0_u8; length + 13]);
    }
}
