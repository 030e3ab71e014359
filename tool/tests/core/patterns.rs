//! Patterns and formats accept what a JavaScript validator accepts, and no more.
//!
//! `.ci/interop/run ajv` compares generated cases with the real engine.

use tool::definition::{Format, Pattern};

#[test]
fn a_pattern_means_what_it_does_in_javascript() {
    let (letters, long) = ("ø".repeat(255), "😀".repeat(10_000));
    for (source, good, bad) in [
        (r"^\p{L}{1,255}$", &*letters, &*format!("{letters}a")),
        (r"^\p{L}{1,255}$", "Tromsø東京", "a€"),
        (r"^.{1,10000}$", &long, &format!("{long}a")),
        (r"^[\p{L}\p{N} ]{1,65535}$", "Ærø ٣", "Ærø!"),
        (r"^.$", "\u{85}", "\u{2028}"),
        (r"^\d\w\s$", "1_\u{feff}", "١_ "),
        (r"^\S$", "\u{85}", "\u{a0}"),
        (r"\bé", "aé", "é"),
        (r"^a$", "a", "a\n"),
        (r"^\u00e9\u{1F600}\uD83D\uDE00\x41$", "é😀😀A", "è😀😀A"),
        (r"^[\u0000-\uFFFF]+$", "\u{ffff}", "😀"),
        (r"^[^\uD800-\uDFFF]$", "😀", ""),
        (r"^\cJ\0[\b]\/$", "\n\0\u{8}/", "J0b/"),
        (r"^[^]$|[]", "\n", "ab"),
        (r"^\p{Letter}\P{Script=Greek}\p{Emoji}$", "αa😀", "αα😀"),
        (r"^(?<year>\d{4})-(?:a+)?$", "2030-", "203-"),
        (r"^[\w.-][\w\-.][a&&b][[]$", "--&[", "--c["),
    ] {
        let pattern = Pattern::new(source).unwrap_or_else(|why| panic!("{source}: {why}"));
        assert!(pattern.allows(good) && !pattern.allows(bad), "{source}");
    }
}

#[test]
fn other_syntax_is_refused_with_the_portable_spelling() {
    for (source, advice) in [
        (r"^\d{3}\-\d{4}$", "write `-` without the backslash"),
        (r"a\ b\@", "write ` ` without the backslash"),
        (r"[\w-.]", r"`\-` matches a hyphen"),
        (r"[z-a]", "range `z-a`"),
        (r"\pL", r"write `\p{L}`"),
        (r"\p{letter}", r"write `\p{Letter}`"),
        (r"\p{Greek}", r"write `\p{Script=Greek}`"),
        (r"\p{sc:olditalic}", r"write `\p{sc=Old_Italic}`"),
        (r"\p{Other_Math}", "not a supported Unicode property"),
        (r"\x{41}", r"write `\u{41}`"),
        (r"\a", r"like `\x41`"),
        (r"a]", r"write `\]`"),
        (r"a}", r"write `\}`"),
        (r"a{,3}", "`{0,5}`"),
        (r"a{1, 3}", "`{0,5}`"),
        (r"a**", r"write `\*`"),
        (r"^+", r"write `\+`"),
        (r"(?P<x>a)", "write `(?<x>`"),
        (r"(?<x>a)(?<x>b)", "unique identifier"),
        (r"(?<a.b>c)", "unique identifier"),
        (r"(?i)a", "spell out both cases"),
        (r"\Aa", "write `^`"),
        (r"(?<!a)b", "look-behind are not supported"),
        (r"(a)\1", "back-references are not supported"),
        (r"(a{1000}){1000}", "`max_length`"),
        (&"(".repeat(100_000), "nests more than 50 groups"),
    ] {
        let error = Pattern::new(source).unwrap_err();
        assert!(error.contains(advice), "{source}: {error}");
    }
}

#[test]
fn a_format_refuses_what_ajv_refuses() {
    for (format, good, bad) in [
        (Format::Email, "root@example.org", "root@localhost"),
        (Format::Uri, "about:blank", "about:"),
        (Format::Uri, "a:/?b", "magnet:?xt=b"),
        (Format::Uri, "a:/#b", "a:#b"),
        (Format::Uri, "http://[::1]:80/", "http://[1:2]/"),
        (
            Format::DateTime,
            "2030-01-31T09:30:59.999999999Z",
            "2030-01-31T09:30:59.9999999999999999Z",
        ),
    ] {
        assert!(format.allows(good) && !format.allows(bad), "{good} {bad}");
    }
}
