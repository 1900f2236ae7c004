-- What members see in place of an intent's name.
CREATE TABLE intent_titles (intent TEXT PRIMARY KEY, title TEXT NOT NULL);
-- When a maintainer last said that the answer is still right.
ALTER TABLE answers ADD COLUMN checked_at REAL NOT NULL DEFAULT 0;

-- What the question got at once: answer, choices or none. Null for a greeting or a relayed reply.
ALTER TABLE replies ADD COLUMN outcome TEXT;
-- The intent whose answer the asker was shown, at once or after a press.
ALTER TABLE replies ADD COLUMN given TEXT;
-- What the asker said of that answer.
ALTER TABLE replies ADD COLUMN helped INTEGER;
CREATE INDEX replies_judged ON replies (given) WHERE helped IS NOT NULL;

-- Questions that their askers passed on to the team. The text stays in `messages`.
CREATE TABLE handovers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    message_id INTEGER NOT NULL UNIQUE REFERENCES messages,
    at REAL NOT NULL,
    taken_by TEXT,
    closed_by TEXT
);
CREATE INDEX handovers_open ON handovers (at) WHERE closed_by IS NULL;
-- The bot's messages that show a hand-over to the team.
CREATE TABLE handover_cards (
    handover_id INTEGER NOT NULL REFERENCES handovers ON DELETE CASCADE,
    channel TEXT NOT NULL,
    ts TEXT NOT NULL,
    PRIMARY KEY (handover_id, channel, ts)
);
CREATE TRIGGER cards_leave_slack_with_their_question AFTER DELETE ON handover_cards BEGIN
    INSERT INTO outbox (method, arguments)
    VALUES ('chat_delete', json_object('channel', OLD.channel, 'ts', OLD.ts));
END;
-- The hand-over whose card the call posts or updates.
ALTER TABLE outbox ADD COLUMN card_of INTEGER REFERENCES handovers ON DELETE CASCADE;

-- When a person first replied to a question. The bot then keeps out of its thread.
CREATE TABLE first_replies (
    message_id INTEGER PRIMARY KEY REFERENCES messages,
    channel TEXT NOT NULL,
    thread_ts TEXT NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX first_replies_by_thread ON first_replies (channel, thread_ts);

-- What people replied to questions, as a draft of an answer.
CREATE TABLE people_replies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    message_id INTEGER NOT NULL REFERENCES messages,
    -- Null for one that was typed into a hand-over's form.
    origin TEXT UNIQUE,
    user TEXT NOT NULL,
    text TEXT NOT NULL,
    edited_at REAL NOT NULL DEFAULT 0,
    is_thanked INTEGER NOT NULL DEFAULT 0,
    -- The maintainer who published or dismissed it.
    settled_by TEXT,
    -- The best reply to questions like this one. Null for that reply itself.
    best INTEGER REFERENCES people_replies ON DELETE SET NULL,
    -- The intent whose answer says much the same.
    like_intent TEXT
);
CREATE INDEX people_replies_by_question ON people_replies (message_id);
CREATE INDEX people_replies_by_best ON people_replies (best);
CREATE INDEX people_replies_by_user ON people_replies (user);
-- Other wordings of the question that a best reply answers.
CREATE TABLE alike_questions (
    reply_id INTEGER NOT NULL REFERENCES people_replies ON DELETE CASCADE,
    text_id INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    PRIMARY KEY (reply_id, text_id)
);
CREATE INDEX alike_questions_by_text ON alike_questions (text_id);

CREATE TRIGGER help_goes_with_its_question AFTER UPDATE OF text ON messages
WHEN NEW.text IS NULL BEGIN
    DELETE FROM handovers WHERE message_id = NEW.id;
    DELETE FROM first_replies WHERE message_id = NEW.id;
    DELETE FROM people_replies WHERE message_id = NEW.id;
END;
