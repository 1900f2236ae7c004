-- The gate left this approval out of training, until a maintainer has looked at it again.
ALTER TABLE suspects ADD COLUMN held_back INTEGER NOT NULL DEFAULT 0;

-- Approvals of a guess on which the maintainer pressed nothing.
CREATE TABLE untouched (decision_id INTEGER PRIMARY KEY REFERENCES decisions ON DELETE CASCADE);
CREATE TRIGGER restored_guesses_stay_untouched AFTER INSERT ON restorations BEGIN
    INSERT INTO untouched SELECT NEW.again FROM untouched WHERE decision_id = NEW.taken_back;
END;

-- A few of the messages that a model treats otherwise than the one that it was compared with.
CREATE TABLE differences (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    model TEXT NOT NULL REFERENCES models (id) ON DELETE CASCADE,
    text_id INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    -- gained, lost or changed, to be shown; question or at_risk, to be asked
    kind TEXT NOT NULL,
    old_intent TEXT,
    new_intent TEXT,
    -- An intent, or '' for neither; null until a maintainer answers.
    answer TEXT
);
CREATE INDEX differences_by_model ON differences (model);
CREATE INDEX differences_by_text ON differences (text_id);
CREATE TRIGGER differences_go_with_their_messages AFTER UPDATE OF asked ON texts
WHEN NEW.asked = 0 BEGIN
    DELETE FROM differences WHERE text_id = NEW.id;
END;
