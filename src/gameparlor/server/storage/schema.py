"""The database's schema, as the steps that lead to it. A step that was released never changes."""

# `PRAGMA user_version` is the number of steps that a file has taken.
STEPS = (
    """
    CREATE TABLE names (folded TEXT PRIMARY KEY, name TEXT NOT NULL, owner BLOB)
        STRICT, WITHOUT ROWID;
    CREATE INDEX names_by_owner ON names (owner);

    CREATE TABLE history (
        game TEXT NOT NULL, name TEXT NOT NULL, at REAL NOT NULL,
        score INTEGER NOT NULL, best_word TEXT NOT NULL
    ) STRICT;

    -- Summed up as games end, so that a leaderboard reads only the rows that it shows.
    CREATE TABLE standings (
        game TEXT NOT NULL, name TEXT NOT NULL,
        mu REAL NOT NULL DEFAULT 25.0, sigma REAL NOT NULL DEFAULT 8.333333333333334,
        games INTEGER NOT NULL, points REAL NOT NULL,
        best INTEGER NOT NULL, best_word TEXT NOT NULL,
        PRIMARY KEY (game, name)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX standings_by_rank ON standings (game, mu DESC, points / games DESC);

    CREATE TABLE tables (
        game TEXT NOT NULL, name TEXT NOT NULL,
        saved_at REAL NOT NULL, clock REAL NOT NULL, state BLOB NOT NULL,
        PRIMARY KEY (game, name)
    ) STRICT;
    """,
    """
    -- An account holds keys and names. Each key that held a name becomes one.
    CREATE TABLE accounts (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        guest_mark TEXT,  -- what follows a name that it plays and does not hold
        merged_into INTEGER  -- once it has been linked to another
    ) STRICT;
    CREATE TABLE keys (key BLOB PRIMARY KEY, account INTEGER NOT NULL REFERENCES accounts)
        STRICT, WITHOUT ROWID;
    INSERT INTO keys
        SELECT owner, row_number() OVER () FROM names WHERE owner IS NOT NULL GROUP BY owner;
    INSERT INTO accounts (id) SELECT account FROM keys;
    CREATE INDEX keys_by_account ON keys (account);
    CREATE TABLE logins (account INTEGER, login TEXT, PRIMARY KEY (account, login))
        STRICT, WITHOUT ROWID;  -- the Unix users that it has come as
    CREATE TABLE ignores (account INTEGER, other INTEGER, PRIMARY KEY (account, other))
        STRICT, WITHOUT ROWID;
    ALTER TABLE names ADD account INTEGER REFERENCES accounts;  -- NULL once it has been let go
    UPDATE names SET account = (SELECT account FROM keys WHERE key = owner);
    -- A name from before this step stays with its account, even if it is someone's login name.
    ALTER TABLE names ADD is_old INTEGER NOT NULL DEFAULT 0;
    UPDATE names SET is_old = account IS NOT NULL;
    -- What a name looks like, as it is spelled and in lower case.
    ALTER TABLE names ADD look TEXT;
    ALTER TABLE names ADD folded_look TEXT;
    UPDATE names SET look = look_of(name), folded_look = look_of(folded);
    CREATE INDEX names_by_look ON names (look);
    CREATE INDEX names_by_folded_look ON names (folded_look);
    DROP INDEX names_by_owner;
    ALTER TABLE names DROP owner;
    CREATE INDEX names_by_account ON names (account);

    -- From here on, the standings are these opening ones plus the matches.
    CREATE TABLE opening_standings AS SELECT * FROM standings;
    ALTER TABLE standings ADD rated INTEGER NOT NULL DEFAULT 0;  -- matches
    UPDATE standings SET rated = games;
    DROP INDEX standings_by_rank;
    CREATE INDEX standings_by_rank ON standings (game, rated < 5, mu DESC, points / games DESC);
    ALTER TABLE history RENAME TO opening_history;

    CREATE TABLE matches (
        id INTEGER PRIMARY KEY,
        game TEXT NOT NULL, table_name TEXT NOT NULL, ended_at REAL NOT NULL,
        standard INTEGER NOT NULL,
        settings TEXT NOT NULL, detail TEXT NOT NULL,  -- JSON, in each game's own form
        private INTEGER NOT NULL DEFAULT 0,
        day TEXT  -- of a daily game
    ) STRICT;
    CREATE INDEX matches_by_day ON matches (day) WHERE day IS NOT NULL;
    CREATE TABLE secret AS SELECT randomblob(32) AS secret;
    CREATE TABLE results (
        match INTEGER NOT NULL REFERENCES matches, seat INTEGER NOT NULL,
        name TEXT NOT NULL, account INTEGER,  -- NULL for a computer, or a visitor with no key
        score INTEGER NOT NULL, outcome TEXT NOT NULL, assisted INTEGER NOT NULL,
        ranked_score INTEGER, best_word TEXT NOT NULL,
        PRIMARY KEY (match, seat)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX results_by_account ON results (account, name, match);
    CREATE TABLE rating_changes (
        match INTEGER NOT NULL REFERENCES matches, name TEXT NOT NULL,
        mu_before REAL NOT NULL, mu_after REAL NOT NULL, sigma_after REAL NOT NULL,
        PRIMARY KEY (match, name)
    ) STRICT, WITHOUT ROWID;

    ALTER TABLE tables ADD version INTEGER NOT NULL DEFAULT 1;  -- of the state, by its game
    ALTER TABLE tables ADD account TEXT;
    ALTER TABLE tables ADD origin TEXT;
    ALTER TABLE tables ADD access BLOB;
    CREATE INDEX tables_by_account ON tables (account);
    CREATE INDEX tables_by_origin ON tables (origin);
    CREATE TABLE unfinished (
        game TEXT, table_name TEXT, name TEXT, account INTEGER NOT NULL,
        PRIMARY KEY (game, table_name, name)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX unfinished_by_account ON unfinished (account);

    CREATE TABLE sanctions (
        holder TEXT, kind TEXT, until REAL NOT NULL, PRIMARY KEY (holder, kind)
    ) STRICT, WITHOUT ROWID;
    CREATE TABLE events (
        id INTEGER PRIMARY KEY, at REAL NOT NULL,
        kind TEXT NOT NULL, who TEXT NOT NULL, what TEXT NOT NULL
    ) STRICT;
    CREATE TABLE house_words (word TEXT PRIMARY KEY, allowed INTEGER NOT NULL)
        STRICT, WITHOUT ROWID;
    CREATE TABLE past_standings AS SELECT 0.0 AS season_ended_at, * FROM standings LIMIT 0;
    """,
    """
    -- Version 2 recorded a game that was in play during a rename under the name that had gone.
    INSERT OR IGNORE INTO names (folded, name) SELECT casefold(name), name
        FROM (SELECT name FROM standings EXCEPT SELECT name FROM names);
    -- Who held a name before it was released, so that the host's commands can still find them.
    ALTER TABLE names ADD last_account INTEGER REFERENCES accounts;
    UPDATE names SET last_account = latest.account FROM (
        SELECT name, account, max(match) FROM results
        WHERE account > 0 AND name IN (SELECT name FROM names WHERE account IS NULL) GROUP BY name
    ) AS latest WHERE names.name = latest.name;
    -- In order, for the stored tables and the clients that still use an old name.
    CREATE TABLE renames (
        id INTEGER PRIMARY KEY,
        account INTEGER NOT NULL, old_name TEXT NOT NULL, new_name TEXT NOT NULL
    ) STRICT;
    ALTER TABLE tables ADD rename_id INTEGER NOT NULL DEFAULT 0;  -- the last that its state has
    -- Who has a seat at each stored table. A row may outlast its table until the next clean-up.
    CREATE TABLE stored_seats (
        game TEXT, table_name TEXT, account INTEGER, PRIMARY KEY (game, table_name, account)
    ) STRICT, WITHOUT ROWID;
    CREATE INDEX stored_seats_by_account ON stored_seats (account);
    -- The version of the algorithm that gave `look` and `folded_look`.
    CREATE TABLE skeleton_version (version INTEGER NOT NULL) STRICT;

    ALTER TABLE tables ADD day TEXT;  -- of a daily try that is in progress
    CREATE INDEX tables_by_day ON tables (day) WHERE day IS NOT NULL;
    CREATE TABLE daily_deals (game TEXT, day TEXT, deal TEXT NOT NULL, PRIMARY KEY (game, day))
        STRICT, WITHOUT ROWID;
    INSERT OR IGNORE INTO daily_deals SELECT game, day, json_extract(detail, '$.letters')
        FROM matches WHERE day IS NOT NULL;
    """,
)
