-- One engagement's records. A column that names a file holds "sha256/name", a path under files/.
-- Times are ISO 8601 in UTC.

CREATE TABLE about (name TEXT NOT NULL, archived INTEGER NOT NULL, created_at TEXT NOT NULL);

-- `members` and `jobs` belong to this machine, and are left out of an export.
CREATE TABLE members (user TEXT PRIMARY KEY, opened_at TEXT NOT NULL DEFAULT '');

CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    arguments TEXT NOT NULL,
    user TEXT NOT NULL,
    who TEXT NOT NULL,
    pid INTEGER NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued',
    stage TEXT NOT NULL DEFAULT 'Starting',
    done REAL NOT NULL DEFAULT 0,
    seconds_left REAL,
    losses TEXT NOT NULL DEFAULT '[]',
    problem TEXT NOT NULL DEFAULT ''
);

CREATE TABLE log (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    user TEXT NOT NULL,
    who TEXT NOT NULL,
    action TEXT NOT NULL,
    detail TEXT NOT NULL
);
CREATE TRIGGER log_is_not_edited BEFORE UPDATE ON log
    BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER log_is_not_erased BEFORE DELETE ON log
    BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TABLE preferences (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE statements (
    id INTEGER PRIMARY KEY,
    inputs TEXT NOT NULL,
    tables TEXT NOT NULL,
    details TEXT NOT NULL,
    at TEXT NOT NULL,
    who TEXT NOT NULL
);

CREATE TABLE models (
    id INTEGER PRIMARY KEY,
    file TEXT NOT NULL UNIQUE,
    detector TEXT NOT NULL,
    origin TEXT NOT NULL,
    at TEXT NOT NULL,
    who TEXT NOT NULL
);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    statements_id INTEGER NOT NULL REFERENCES statements,
    model_id INTEGER NOT NULL REFERENCES models,
    scores TEXT NOT NULL,
    version TEXT NOT NULL,
    at TEXT NOT NULL,
    who TEXT NOT NULL,
    UNIQUE (statements_id, model_id)
);
CREATE TRIGGER runs_are_not_edited BEFORE UPDATE ON runs
    BEGIN SELECT RAISE(ABORT, 'a run never changes'); END;

CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    statements_id INTEGER REFERENCES statements,
    tables TEXT NOT NULL,
    details TEXT NOT NULL,
    at TEXT NOT NULL,
    who TEXT NOT NULL
);
