//! Looks up the Unicode properties that a pattern names in `\p{..}`.
//!
//! regex-syntax has the data, but it ignores case and underscores in a name and knows properties
//! that JavaScript lacks. The lists here hold the exact spellings that JavaScript accepts.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

const CATEGORIES: &str = "C Other Cc Control cntrl Cf Format Cn Unassigned Co Private_Use \
    L Letter LC Cased_Letter Ll Lowercase_Letter Lm Modifier_Letter Lo Other_Letter \
    Lt Titlecase_Letter Lu Uppercase_Letter M Mark Combining_Mark Mc Spacing_Mark \
    Me Enclosing_Mark Mn Nonspacing_Mark N Number Nd Decimal_Number digit Nl Letter_Number \
    No Other_Number P Punctuation punct Pc Connector_Punctuation Pd Dash_Punctuation \
    Pe Close_Punctuation Pf Final_Punctuation Pi Initial_Punctuation Po Other_Punctuation \
    Ps Open_Punctuation S Symbol Sc Currency_Symbol Sk Modifier_Symbol Sm Math_Symbol \
    So Other_Symbol Z Separator Zl Line_Separator Zp Paragraph_Separator Zs Space_Separator";

const BINARY_PROPERTIES: &str = "Any ASCII Assigned ASCII_Hex_Digit AHex Alphabetic Alpha \
    Bidi_Control Bidi_C Bidi_Mirrored Bidi_M Case_Ignorable CI Cased Changes_When_Casefolded CWCF \
    Changes_When_Casemapped CWCM Changes_When_Lowercased CWL Changes_When_Titlecased CWT \
    Changes_When_Uppercased CWU Dash Default_Ignorable_Code_Point DI Deprecated Dep Diacritic Dia \
    Emoji Emoji_Component EComp Emoji_Modifier EMod Emoji_Modifier_Base EBase \
    Emoji_Presentation EPres Extended_Pictographic ExtPict Extender Ext Grapheme_Base Gr_Base \
    Grapheme_Extend Gr_Ext Hex_Digit Hex IDS_Binary_Operator IDSB IDS_Trinary_Operator IDST \
    ID_Continue IDC ID_Start IDS Ideographic Ideo Join_Control Join_C Logical_Order_Exception LOE \
    Lowercase Lower Math Noncharacter_Code_Point NChar Pattern_Syntax Pat_Syn \
    Pattern_White_Space Pat_WS Quotation_Mark QMark Radical Regional_Indicator RI \
    Sentence_Terminal STerm Soft_Dotted SD Terminal_Punctuation Term Unified_Ideograph UIdeo \
    Uppercase Upper Variation_Selector VS White_Space space XID_Continue XIDC XID_Start XIDS";

/// The scripts whose names are not a single capitalized word.
const MULTIWORD_SCRIPTS: &str = "Anatolian_Hieroglyphs Bassa_Vah Canadian_Aboriginal \
    Caucasian_Albanian Cypro_Minoan Dives_Akuru Egyptian_Hieroglyphs Gunjala_Gondi Gurung_Khema \
    Hanifi_Rohingya Imperial_Aramaic Inscriptional_Pahlavi Inscriptional_Parthian Kayah_Li \
    Khitan_Small_Script Kirat_Rai Linear_A Linear_B Masaram_Gondi Meetei_Mayek Mende_Kikakui \
    Meroitic_Cursive Meroitic_Hieroglyphs Nag_Mundari New_Tai_Lue Nyiakeng_Puachue_Hmong Ol_Chiki \
    Ol_Onal Old_Hungarian Old_Italic Old_North_Arabian Old_Permic Old_Persian Old_Sogdian \
    Old_South_Arabian Old_Turkic Old_Uyghur Pahawh_Hmong Pau_Cin_Hau Phags_Pa Psalter_Pahlavi \
    SignWriting Sora_Sompeng Syloti_Nagri Tai_Le Tai_Tham Tai_Viet Tulu_Tigalari Warang_Citi \
    Zanabazar_Square";

const KEYS: &str = "General_Category gc Script sc Script_Extensions scx";

/// Returns the characters that `\p{name}` matches.
pub fn class(name: &str) -> Result<ClassUnicode, String> {
    match spelling(name).and_then(|exact| Some((characters(&exact)?, exact))) {
        Some((class, exact)) if exact == name => Ok(class),
        Some((_, exact)) => {
            Err(format!(r"JSON Schema patterns have no `\p{{{name}}}`; write `\p{{{exact}}}`"))
        }
        None => Err(format!(
            r"`\p{{{name}}}` is not a supported Unicode property; write one like `\p{{Letter}}` or `\p{{Script=Greek}}`"
        )),
    }
}

/// Whether `name` is a JavaScript identifier, as the name of a group must be.
pub fn is_identifier(name: &str) -> bool {
    let has = |property, char| {
        let ranges = characters(property).unwrap_or_else(ClassUnicode::empty);
        matches!(char, '$' | '_') || ranges.iter().any(|it| (it.start()..=it.end()).contains(&char))
    };
    let mut chars = name.chars();
    chars.next().is_some_and(|first| has("ID_Start", first))
        && chars.all(|it| has("ID_Continue", it))
}

/// Returns JavaScript's spelling of the property that `name` most likely means.
fn spelling(name: &str) -> Option<String> {
    let Some((key, value)) = name.split_once(['=', ':']) else {
        let listed = find(CATEGORIES, name).or_else(|| find(BINARY_PROPERTIES, name));
        return listed.or_else(|| Some(format!("Script={}", script(name)?)));
    };
    let key = find(KEYS, key)?;
    let value = if key.starts_with(['G', 'g']) { find(CATEGORIES, value) } else { script(value) };
    Some(format!("{key}={}", value?))
}

fn script(name: &str) -> Option<String> {
    find(MULTIWORD_SCRIPTS, name).or_else(|| {
        let word = normalize(name);
        let (first, rest) = word.split_at_checked(1)?;
        Some(first.to_ascii_uppercase() + rest)
    })
}

fn find(list: &str, name: &str) -> Option<String> {
    let name = normalize(name);
    list.split(' ').find(|listed| normalize(listed) == name).map(str::to_owned)
}

/// Removes what regex-syntax ignores in a name: case, separators and the prefix `is`.
fn normalize(name: &str) -> String {
    let name = name.replace(|char: char| !char.is_ascii_alphanumeric(), "").to_ascii_lowercase();
    name.trim_start_matches("is").to_owned()
}

fn characters(name: &str) -> Option<ClassUnicode> {
    // Without `gc=`, regex-syntax would mistake some categories, such as `LC`, for other properties.
    let key = if CATEGORIES.split(' ').any(|it| it == name) { "gc=" } else { "" };
    match regex_syntax::parse(&format!(r"\p{{{key}{name}}}")).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        // regex-syntax returns a literal for a property that only one character has.
        HirKind::Literal(literal) => {
            let chars = str::from_utf8(&literal.0).ok()?.chars();
            Some(ClassUnicode::new(chars.map(|char| ClassUnicodeRange::new(char, char))))
        }
        _ => None,
    }
}
