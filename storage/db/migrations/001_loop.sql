-- Times are seconds since the epoch. A `key` is a digest of a text's normal form, so it can
-- outlast the text.

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- Distinct texts. Ids are never reused: buttons and running jobs may still hold an erased one.
CREATE TABLE texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    text TEXT NOT NULL,
    asked INTEGER NOT NULL DEFAULT 0,
    last_logged_at REAL NOT NULL,
    -- Why jobs leave it out.
    problem TEXT
);
CREATE INDEX texts_by_time ON texts (last_logged_at);
CREATE INDEX texts_with_problems ON texts (id) WHERE problem IS NOT NULL;

-- An erased message keeps its row, without text, so that a late copy cannot bring it back.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    origin TEXT NOT NULL UNIQUE,
    -- The origin under which the same query arrived the other way, by Slack or tracker store.
    twin TEXT,
    -- mention, dm, channel, shortcut, export, tracker or file
    kind TEXT NOT NULL,
    channel TEXT,
    ts TEXT,
    thread_ts TEXT,
    user TEXT,
    text TEXT,
    text_id INTEGER REFERENCES texts ON DELETE SET NULL,
    -- What the assistant had just asked.
    context TEXT,
    sent_at REAL NOT NULL,
    edited_at REAL NOT NULL DEFAULT 0,
    logged_at REAL NOT NULL,
    -- The model that parsed it; null while it waits.
    model TEXT
);
CREATE UNIQUE INDEX messages_by_twin ON messages (twin) WHERE twin IS NOT NULL;
CREATE INDEX messages_by_text ON messages (text_id);
CREATE INDEX messages_by_user ON messages (user, sent_at) WHERE user IS NOT NULL;
CREATE INDEX messages_kept ON messages (logged_at) WHERE text IS NOT NULL;
CREATE INDEX messages_unparsed ON messages (id) WHERE model IS NULL AND text IS NOT NULL;

-- Nothing that these users sent before `at` is logged again.
CREATE TABLE forgotten (user TEXT PRIMARY KEY, at REAL NOT NULL);

CREATE TABLE vectors (
    encoder TEXT NOT NULL,
    key TEXT NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (key, encoder)
);
CREATE TRIGGER vectors_go_with_their_text AFTER DELETE ON texts BEGIN
    DELETE FROM vectors WHERE key = OLD.key;
END;

CREATE TABLE predictions (
    id INTEGER PRIMARY KEY,
    text_id INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    model TEXT NOT NULL,
    intent TEXT,
    confidence REAL NOT NULL,
    fallback INTEGER NOT NULL,
    entities TEXT NOT NULL,
    UNIQUE (text_id, model)
);

CREATE VIEW queries AS
SELECT m.id, m.kind, m.channel, m.user, m.sent_at, m.text, p.intent, p.confidence, m.model
FROM messages m LEFT JOIN predictions p ON p.text_id = m.text_id AND p.model = m.model
WHERE m.text IS NOT NULL;

-- Counts by the week's Monday. They outlast the messages.
CREATE TABLE weeks (monday TEXT PRIMARY KEY, queries INTEGER NOT NULL, unsure INTEGER NOT NULL);

CREATE TABLE suggestions (
    text_id INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    intent TEXT,
    confidence REAL NOT NULL,
    status TEXT NOT NULL,
    votes TEXT NOT NULL,
    likeliest TEXT NOT NULL,
    -- The key of the nearest confirmed example.
    nearest TEXT,
    -- The NLU was unsure, or the labeler disagrees with it.
    waiting INTEGER NOT NULL
);
CREATE INDEX suggestions_waiting ON suggestions (intent, confidence) WHERE waiting;

-- Counting a million waiting texts would not fit in a screen's time.
CREATE TABLE waiting_counts (intent TEXT PRIMARY KEY, texts INTEGER NOT NULL);
CREATE TRIGGER count_new_suggestion AFTER INSERT ON suggestions WHEN NEW.waiting BEGIN
    INSERT INTO waiting_counts VALUES (coalesce(NEW.intent, ''), 1)
    ON CONFLICT DO UPDATE SET texts = texts + 1;
END;
CREATE TRIGGER count_changed_suggestion AFTER UPDATE ON suggestions
WHEN OLD.waiting != NEW.waiting OR OLD.intent IS NOT NEW.intent BEGIN
    UPDATE waiting_counts SET texts = texts - OLD.waiting WHERE intent = coalesce(OLD.intent, '');
    INSERT INTO waiting_counts VALUES (coalesce(NEW.intent, ''), NEW.waiting)
    ON CONFLICT DO UPDATE SET texts = texts + NEW.waiting;
END;
CREATE TRIGGER count_dropped_suggestion AFTER DELETE ON suggestions WHEN OLD.waiting BEGIN
    UPDATE waiting_counts SET texts = texts - 1 WHERE intent = coalesce(OLD.intent, '');
END;

-- What is most worth reading, in order.
CREATE TABLE readings (
    position INTEGER PRIMARY KEY,
    text_id INTEGER NOT NULL UNIQUE REFERENCES texts ON DELETE CASCADE
);

-- Texts that are approved unread once their sample has been read and found right.
CREATE TABLE groups (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    outcome TEXT,
    -- The last decision when it was judged.
    judged_after INTEGER
);
CREATE TABLE group_texts (
    group_id INTEGER NOT NULL REFERENCES groups ON DELETE CASCADE,
    text_id INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    in_sample INTEGER NOT NULL,
    -- As it would enter the training data.
    text TEXT NOT NULL,
    intent TEXT NOT NULL,
    confidence REAL NOT NULL,
    PRIMARY KEY (text_id, group_id)
);

-- A screen of messages that one maintainer has open, with the choices made so far.
CREATE TABLE screens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    maintainer TEXT NOT NULL,
    touched_at REAL NOT NULL,
    only_intent TEXT,
    -- How many messages of the sitting come after this screen.
    remaining INTEGER NOT NULL,
    group_id INTEGER REFERENCES groups ON DELETE SET NULL
);
CREATE TABLE screen_items (
    screen_id INTEGER NOT NULL REFERENCES screens ON DELETE CASCADE,
    text_id INTEGER NOT NULL UNIQUE REFERENCES texts ON DELETE CASCADE,
    item TEXT NOT NULL
);
CREATE TABLE skips (
    text_id INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    at REAL NOT NULL
);

-- Append-only: taking a decision back is another decision. Only erasing removes rows.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Decisions made by one press share the first one's id.
    batch INTEGER NOT NULL,
    -- query, example, bug or request
    kind TEXT NOT NULL,
    -- The key of the text decided on, or a draft's id.
    subject TEXT NOT NULL,
    action TEXT NOT NULL,
    -- As approved: masked, and perhaps edited.
    text TEXT,
    text_key TEXT,
    intent TEXT,
    entities TEXT NOT NULL DEFAULT '[]',
    suggested TEXT,
    confidence REAL,
    read INTEGER NOT NULL,
    maintainer TEXT NOT NULL,
    at REAL NOT NULL,
    undoes INTEGER UNIQUE REFERENCES decisions ON DELETE CASCADE
);
CREATE INDEX decisions_by_subject ON decisions (subject);
CREATE INDEX decisions_by_text ON decisions (text_key);
CREATE INDEX decisions_by_batch ON decisions (batch);
CREATE TRIGGER decisions_are_append_only BEFORE UPDATE ON decisions BEGIN
    SELECT RAISE(ABORT, 'decisions are append-only');
END;

-- What became of a decision afterwards.
CREATE TABLE fates (
    decision_id INTEGER PRIMARY KEY REFERENCES decisions ON DELETE CASCADE,
    -- Where people moved the example, or how they renamed its intent.
    intent TEXT,
    -- It was seen carried out in the training files.
    written INTEGER NOT NULL DEFAULT 0,
    -- A rollback holds it back.
    held INTEGER NOT NULL DEFAULT 0
);

CREATE VIEW verdicts AS
SELECT d.id, d.batch, d.kind, d.subject, d.action, d.text, d.text_key,
    coalesce(f.intent, d.intent) AS intent, d.entities, d.suggested, d.confidence, d.read,
    d.maintainer, d.at, coalesce(f.written, 0) AS written, coalesce(f.held, 0) AS held,
    EXISTS (SELECT 1 FROM decisions u WHERE u.undoes = d.id) AS undone
FROM decisions d LEFT JOIN fates f ON f.decision_id = d.id
-- Without the +, SQLite takes the unique index on `undoes` to give one row, and reads all of it.
WHERE +d.undoes IS NULL;

-- The training files as last read.
CREATE TABLE examples (key TEXT NOT NULL, text TEXT NOT NULL, intent TEXT NOT NULL, entities TEXT NOT NULL);
CREATE INDEX examples_by_key ON examples (key);
CREATE INDEX examples_by_intent ON examples (intent);

-- Intents that maintainers named in Slack.
CREATE TABLE new_intents (name TEXT PRIMARY KEY, maintainer TEXT NOT NULL, at REAL NOT NULL);

-- Logged texts that are neither decided nor in the training data.
CREATE VIEW open_texts AS
SELECT * FROM texts t
WHERE t.asked > 0 AND t.problem IS NULL
    AND NOT EXISTS (SELECT 1 FROM examples e WHERE e.key = t.key)
    -- Until a withdrawn line has left the files, a new approval would be taken for its duplicate.
    AND NOT EXISTS (
        SELECT 1 FROM verdicts v WHERE v.subject = t.key AND (NOT v.undone OR v.written)
    )
    AND NOT EXISTS (
        SELECT 1 FROM verdicts v WHERE v.text_key = t.key AND v.action = 'approve' AND NOT v.undone
    );

CREATE TABLE models (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    path TEXT NOT NULL,
    trained_at REAL NOT NULL,
    -- offered, passed_over, serving, retired, rolled_back or dropped
    state TEXT NOT NULL,
    accuracy REAL,
    report TEXT NOT NULL
);
CREATE TABLE model_examples (
    model TEXT NOT NULL REFERENCES models (id) ON DELETE CASCADE,
    key TEXT NOT NULL,
    text TEXT NOT NULL,
    intent TEXT NOT NULL,
    entities TEXT NOT NULL,
    read INTEGER NOT NULL,
    -- The model that it was compared with lacked this text.
    is_new INTEGER NOT NULL
);
CREATE INDEX model_examples_by_model ON model_examples (model);
CREATE INDEX model_examples_by_key ON model_examples (key);

CREATE TABLE jobs (
    name TEXT PRIMARY KEY,
    scheduled_at REAL,
    started_at REAL,
    finished_at REAL,
    succeeded_at REAL,
    failures INTEGER NOT NULL DEFAULT 0,
    outcome TEXT
);
CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job TEXT NOT NULL,
    arguments TEXT NOT NULL,
    not_before REAL NOT NULL,
    -- A request made while the job runs is a new row, so that it runs again.
    taken INTEGER NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX requests_are_made_once ON requests (job, arguments) WHERE NOT taken;

-- Calls to Slack that jobs leave for `serve`.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    method TEXT NOT NULL,
    arguments TEXT NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    not_before REAL NOT NULL DEFAULT 0,
    -- The message that it answers.
    reply_to INTEGER REFERENCES messages
);

-- What the bot says to each intent, as the maintainer typed it.
CREATE TABLE answers (
    intent TEXT PRIMARY KEY,
    text TEXT NOT NULL,
    maintainer TEXT NOT NULL,
    at REAL NOT NULL
);
-- Until it is retrained, the serving model still predicts an intent's old name.
CREATE TABLE renamed_intents (old TEXT PRIMARY KEY, new TEXT NOT NULL);

-- The messages that the bot has replied to.
CREATE TABLE replies (
    message_id INTEGER PRIMARY KEY REFERENCES messages,
    -- The message's wording at the time.
    text_id INTEGER REFERENCES texts ON DELETE SET NULL,
    -- The asker has yet to choose from "Did you mean".
    awaits_choice INTEGER NOT NULL,
    chosen TEXT
);
CREATE INDEX replies_by_text ON replies (text_id);
CREATE INDEX replies_chosen ON replies (chosen) WHERE chosen IS NOT NULL;
CREATE INDEX messages_asking ON messages (sent_at)
WHERE model IS NULL AND text IS NOT NULL AND kind IN ('dm', 'mention', 'channel');

-- How a model did on each intent's held-out examples.
CREATE TABLE intent_scores (
    model TEXT NOT NULL REFERENCES models (id) ON DELETE CASCADE,
    intent TEXT NOT NULL,
    correct INTEGER NOT NULL,
    held_out INTEGER NOT NULL,
    PRIMARY KEY (model, intent)
);

-- Approvals that were erased, while a running job or a training file may still hold them.
CREATE TABLE erased_examples (key TEXT PRIMARY KEY, reported INTEGER NOT NULL DEFAULT 0);

-- The readings that a group's unread approvals stand on.
CREATE TABLE sample_readings (
    decision_id INTEGER PRIMARY KEY REFERENCES decisions ON DELETE CASCADE,
    group_id INTEGER NOT NULL REFERENCES groups ON DELETE CASCADE
);
CREATE TRIGGER remember_the_sample AFTER UPDATE OF outcome ON groups BEGIN
    INSERT OR IGNORE INTO sample_readings
    SELECT v.id, NEW.id FROM group_texts g CROSS JOIN texts t ON t.id = g.text_id
    CROSS JOIN verdicts v ON v.subject = t.key AND v.kind = 'query' AND NOT v.undone
    WHERE g.group_id = NEW.id AND g.in_sample;
END;

-- Possible new intents, the most asked first.
CREATE TABLE topics (
    id INTEGER PRIMARY KEY,
    phrases TEXT NOT NULL,
    -- The press that named it. Taking that back reopens it.
    batch INTEGER
);
CREATE TABLE topic_texts (
    text_id INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    topic_id INTEGER NOT NULL REFERENCES topics ON DELETE CASCADE,
    -- The most typical first.
    position INTEGER NOT NULL
);
CREATE INDEX topic_texts_in_order ON topic_texts (topic_id, position);
CREATE TRIGGER phrases_go_with_their_text BEFORE DELETE ON texts BEGIN
    UPDATE topics SET phrases = '' WHERE id = (SELECT topic_id FROM topic_texts WHERE text_id = OLD.id);
END;
CREATE TABLE dismissed_texts (text_id INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE);

-- What the audit found, the worst first. Examples stand as keys, so no text outlasts its erasure.
CREATE TABLE suspects (
    key TEXT NOT NULL,
    intent TEXT NOT NULL,
    suggested TEXT NOT NULL,
    score REAL NOT NULL,
    -- The last decision when the audit began.
    found_after INTEGER NOT NULL
);
CREATE TABLE overlaps (
    one TEXT NOT NULL,
    other TEXT NOT NULL,
    share REAL NOT NULL,
    one_key TEXT NOT NULL,
    other_key TEXT NOT NULL
);

-- The labeling functions as last fitted. `id` is a digest of the name.
CREATE TABLE functions (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    intent TEXT,
    -- In the paper's JSON. Null for a function that may vote for any intent.
    rule TEXT,
    -- The labelled texts that it was tried on, and its votes on them.
    texts INTEGER NOT NULL,
    correct INTEGER NOT NULL,
    incorrect INTEGER NOT NULL,
    example_keys TEXT NOT NULL
);
-- What maintainers chose for them. It outlasts the function's place in the table above.
CREATE TABLE function_choices (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    intent TEXT,
    rule TEXT,
    -- written, pinned or generated
    origin TEXT NOT NULL,
    off INTEGER NOT NULL,
    maintainer TEXT NOT NULL
);

-- Of Slack's latest HTTP requests, so that none is taken twice.
CREATE TABLE signatures (signature TEXT PRIMARY KEY, at REAL NOT NULL);
CREATE INDEX signatures_by_time ON signatures (at);

-- Channels whose talk is read for bug reports and requests.
CREATE TABLE watched (
    channel TEXT PRIMARY KEY,
    maintainer TEXT NOT NULL,
    since REAL NOT NULL,
    -- As its latest event said. Until one does, it may be private.
    is_public INTEGER NOT NULL DEFAULT 0
);

-- Their messages, and those of threads that a maintainer picked. Erasing leaves a row without text.
CREATE TABLE chat (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL,
    ts TEXT NOT NULL,
    thread_ts TEXT,
    user TEXT,
    text TEXT,
    sent_at REAL NOT NULL,
    edited_at REAL NOT NULL DEFAULT 0,
    logged_at REAL NOT NULL,
    -- The message that it answers and the one that opened its dialog; null until untangled.
    parent INTEGER,
    dialog INTEGER,
    judged INTEGER NOT NULL DEFAULT 0,
    UNIQUE (channel, ts)
);
CREATE INDEX chat_by_dialog ON chat (dialog, channel, sent_at);
CREATE INDEX chat_by_time ON chat (channel, sent_at);
CREATE INDEX chat_by_thread ON chat (channel, thread_ts) WHERE thread_ts IS NOT NULL;
CREATE INDEX chat_by_user ON chat (user, sent_at) WHERE user IS NOT NULL;
CREATE INDEX chat_kept ON chat (logged_at) WHERE text IS NOT NULL;
CREATE INDEX chat_unjudged ON chat (dialog) WHERE NOT judged AND text IS NOT NULL;

CREATE TABLE drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- bug or request
    kind TEXT NOT NULL,
    -- Of a bug. A request may span dialogs.
    dialog INTEGER UNIQUE,
    -- Masked. Null once erased; the row then only keeps its dialog from being drafted again.
    content TEXT,
    confidence REAL NOT NULL,
    -- Counts changes of the content, so that a press applies to what the maintainer saw.
    version INTEGER NOT NULL DEFAULT 0,
    -- A maintainer edited it or pressed File, so new talk no longer rewrites it.
    pinned INTEGER NOT NULL DEFAULT 0,
    asked INTEGER NOT NULL DEFAULT 0,
    similar INTEGER REFERENCES drafts ON DELETE SET NULL,
    url TEXT,
    created_at REAL NOT NULL
);
CREATE TABLE draft_messages (
    draft_id INTEGER NOT NULL REFERENCES drafts ON DELETE CASCADE,
    chat_id INTEGER NOT NULL REFERENCES chat,
    PRIMARY KEY (draft_id, chat_id)
);
CREATE INDEX draft_messages_by_chat ON draft_messages (chat_id);

CREATE VIEW standing_drafts AS
SELECT d.*, (
    SELECT action FROM verdicts
    WHERE subject = CAST(d.id AS TEXT) AND kind = d.kind AND NOT undone
) AS action
FROM drafts d WHERE content IS NOT NULL;
