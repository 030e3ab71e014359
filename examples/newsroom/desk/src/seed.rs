//! Made-up sample content, the same on every machine. Its users are named for their desks.

use rusqlite::{Transaction, params};

const USERS: [(&str, &str, &str); 6] = [
    ("admin", "Site Administrator", "administrator"),
    ("chief", "Chief Editor", "editor"),
    ("city", "City Desk", "author"),
    ("business", "Business Desk", "author"),
    ("culture", "Culture Desk", "author"),
    ("science", "Science Desk", "author"),
];

const PAGES: [(&str, &str); 3] = [
    ("About us", "We cover the town and its surroundings, every day but Sunday."),
    ("Corrections", "We correct mistakes in the article itself, and say what we changed."),
    ("Send us a tip", "Write to the desk. We never name a source without their consent."),
];

const PLACES: [&str; 10] = [
    "Northgate",
    "Old Town",
    "Riverside",
    "Hillcrest",
    "Eastfield",
    "Millbrook",
    "Westport",
    "Lakeview",
    "Southmoor",
    "Kingsbridge",
];

/// What a story is about, and its tag.
const SUBJECTS: [(&str, &str); 10] = [
    ("tram line", "transport"),
    ("library", "culture"),
    ("flood barrier", "climate"),
    ("housing scheme", "housing"),
    ("primary school", "education"),
    ("market hall", "business"),
    ("wind farm", "climate"),
    ("health clinic", "health"),
    ("cycle bridge", "transport"),
    ("harbour café", "business"),
];

/// How the headline ends, and how the story starts.
const EVENTS: [(&str, &str); 3] = [
    ("wins council backing", "was approved by the council after a long evening of debate"),
    ("runs over budget", "will cost more than planned, according to the latest accounts"),
    ("opens ahead of schedule", "opened this week, earlier than its builders had promised"),
];

const PARAGRAPHS: [&str; 7] = [
    "The plan was first put forward four years ago and has been redrawn twice since, most recently after a public hearing that drew several hundred written comments.",
    "Supporters say that the district has waited long enough. They point to a population that has grown by a fifth in ten years while its services have stood still.",
    "Critics do not dispute the need, but question the price. An independent review found that similar projects nearby had overrun their budgets by a quarter on average.",
    "About a third of the money comes from a regional fund, on the condition that it is spent within three years. The rest is borrowed.",
    "Shopkeepers along the main street fear the months of roadworks most, and have asked for relief on their rates while the work goes on.",
    "The residents' association will hold an open meeting next month, and says that it wants firm answers on noise, parking and opening hours.",
    "A first evaluation is due after a year. The council has promised to publish it in full, along with the figures behind it.",
];

pub(crate) fn fill(db: &Transaction<'_>) -> rusqlite::Result<()> {
    for (login, name, role) in USERS {
        let sql = "INSERT INTO users (login, name, email, role) VALUES (?1, ?2, ?1 || '@example.org', ?3)";
        db.execute(sql, [login, name, role])?;
    }
    let mut add = db.prepare(
        "INSERT INTO nodes (bundle, title, body, author, published, created)
         VALUES (?, ?, ?, ?, ?, date('2026-01-01', ? || ' days'))",
    )?;
    for day in 0..300 {
        let (place, (subject, tag)) = (PLACES[(day + day / 10) % 10], SUBJECTS[day % 10]);
        let (headline, lead) = EVENTS[day / 100];
        let lead = format!("The {subject} in {place} {lead}.");
        let rest = PARAGRAPHS.iter().cycle().skip(day).take(3 + day % 5).copied();
        let body = [lead.as_str()].into_iter().chain(rest).collect::<Vec<_>>().join("\n\n");
        let (title, author) = (format!("{place} {subject} {headline}"), 3 + day as i64 % 4);
        let id = add.insert(params!["article", title, body, author, day % 7 != 6, day as i64])?;
        db.execute("INSERT INTO tags VALUES (?, ?)", params![id, tag])?;
    }
    for (title, body) in PAGES {
        add.execute(params!["page", title, body, 2, true, 0])?;
    }
    Ok(())
}
