CREATE TABLE users (
    id INTEGER PRIMARY KEY,
    login TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    email TEXT NOT NULL UNIQUE COLLATE NOCASE,
    role TEXT NOT NULL
);

-- A key opens one connector. Only its SHA-256 is kept.
CREATE TABLE keys (
    user INTEGER NOT NULL REFERENCES users,
    invoker TEXT NOT NULL,
    digest BLOB NOT NULL UNIQUE,
    PRIMARY KEY (user, invoker)
);

-- AUTOINCREMENT, so that a saved flow never meets a new node under a deleted one's id.
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    bundle TEXT NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    author INTEGER NOT NULL REFERENCES users,
    published INTEGER NOT NULL DEFAULT 0,
    created TEXT NOT NULL DEFAULT (date('now'))
);

CREATE TABLE tags (
    node INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    tag TEXT NOT NULL,
    PRIMARY KEY (node, tag)
);

-- What a node has beside its title and body. A value is JSON.
CREATE TABLE fields (
    node INTEGER NOT NULL REFERENCES nodes ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (node, name)
);

CREATE TABLE searches (
    name TEXT PRIMARY KEY,
    description TEXT NOT NULL,
    words TEXT,
    tag TEXT
);

CREATE TABLE outbox (
    sender TEXT NOT NULL,
    recipient INTEGER NOT NULL REFERENCES users,
    text TEXT NOT NULL
);

CREATE VIRTUAL TABLE words USING fts5(title, body, content = nodes, content_rowid = id);

CREATE TRIGGER node_added AFTER INSERT ON nodes BEGIN
    INSERT INTO words (rowid, title, body) VALUES (new.id, new.title, new.body);
END;

CREATE TRIGGER node_changed AFTER UPDATE OF title, body ON nodes BEGIN
    INSERT INTO words (words, rowid, title, body) VALUES ('delete', old.id, old.title, old.body);
    INSERT INTO words (rowid, title, body) VALUES (new.id, new.title, new.body);
END;

CREATE TRIGGER node_deleted AFTER DELETE ON nodes BEGIN
    INSERT INTO words (words, rowid, title, body) VALUES ('delete', old.id, old.title, old.body);
END;
