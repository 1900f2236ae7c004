-- Messages drawn at random from the traffic, to be answered with no guess shown.
CREATE TABLE spot_draws (
    id INTEGER PRIMARY KEY,
    message_id INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    text_id INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    -- Its own text, unless that had been answered: then the next text that had to be asked. It
    -- counts only once that one is answered, so that known texts get no more than their share.
    asked_text_id INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    -- When a retraining first kept it out, and when a later one took it in.
    kept_out_at REAL,
    released_at REAL
);
CREATE INDEX spot_draws_by_message ON spot_draws (message_id);
CREATE INDEX spot_draws_by_text ON spot_draws (text_id);
CREATE INDEX spot_draws_by_asked_text ON spot_draws (asked_text_id);
CREATE TRIGGER draws_go_with_their_wording AFTER UPDATE OF text, text_id ON messages BEGIN
    DELETE FROM spot_draws WHERE message_id = OLD.id;
END;
CREATE INDEX messages_to_draw ON messages (sent_at) WHERE text IS NOT NULL AND model IS NOT NULL;

-- The decisions that answer them: an ordinary one on an open text, and else one of the kind `check`.
CREATE TABLE spot_answers (
    decision_id INTEGER PRIMARY KEY REFERENCES decisions ON DELETE CASCADE,
    text_id INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE
);
CREATE INDEX spot_answers_by_text ON spot_answers (text_id);
CREATE TRIGGER restored_answers_count_again AFTER INSERT ON restorations BEGIN
    INSERT INTO spot_answers SELECT NEW.again, text_id FROM spot_answers
    WHERE decision_id = NEW.taken_back;
END;
CREATE TRIGGER checks_go_with_their_messages AFTER UPDATE OF asked ON texts WHEN NEW.asked = 0 BEGIN
    DELETE FROM decisions WHERE subject = 'check:' || NEW.key;
END;

-- Parsed messages by week, model, guess and twentieth of confidence. The counts outlast them.
CREATE TABLE traffic (
    monday TEXT NOT NULL,
    model TEXT NOT NULL,
    band INTEGER NOT NULL,
    -- Empty where the bot fell back.
    intent TEXT NOT NULL,
    messages INTEGER NOT NULL,
    PRIMARY KEY (monday, model, band, intent)
) WITHOUT ROWID;
INSERT INTO traffic
SELECT date(sent_at, 'unixepoch', 'weekday 0', '-6 days'), model,
    min(CAST(confidence * 20 AS INTEGER), 19), iif(fallback, '', coalesce(intent, '')), count(*)
FROM messages JOIN predictions USING (text_id, model) WHERE text IS NOT NULL GROUP BY 1, 2, 3, 4;

-- Each time that a model began to serve. Until now only its training was timed.
CREATE TABLE deployments (model TEXT NOT NULL, at REAL NOT NULL);
INSERT INTO deployments SELECT id, trained_at FROM models
WHERE state NOT IN ('offered', 'passed_over') ORDER BY state = 'serving', number;
CREATE TRIGGER note_each_deployment AFTER UPDATE OF state ON models
WHEN NEW.state = 'serving'
    AND NEW.id IS NOT (SELECT model FROM deployments ORDER BY rowid DESC LIMIT 1) BEGIN
    INSERT INTO deployments VALUES (NEW.id, (julianday('now') - 2440587.5) * 86400);
END;
