ALTER TABLE screens RENAME TO review_batches;
ALTER TABLE screen_items RENAME TO review_items;
ALTER TABLE review_items RENAME COLUMN screen_id TO review_batch_id;

-- The review batch in which it was skipped, so that one Undo brings back all that a press did.
ALTER TABLE skips ADD COLUMN review_batch_id INTEGER;
-- The sitting goes through the skipped messages.
ALTER TABLE review_batches ADD COLUMN of_skipped INTEGER NOT NULL DEFAULT 0;

-- What a maintainer chose for a message and has not saved. It outlasts the review batch.
CREATE TABLE unsaved_choices (
    text_id INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    maintainer TEXT NOT NULL,
    item TEXT NOT NULL,
    -- The review batch that saved it. Undoing that makes it unsaved again.
    saved_on INTEGER,
    PRIMARY KEY (text_id, maintainer)
);
-- An approved text keeps its row when its messages expire.
CREATE TRIGGER choices_go_with_their_messages AFTER UPDATE OF asked ON texts WHEN NEW.asked = 0 BEGIN
    DELETE FROM unsaved_choices WHERE text_id = NEW.id;
END;

-- The answer or rule that each maintainer last replaced or removed, for Undo.
CREATE TABLE replaced (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    maintainer TEXT NOT NULL UNIQUE,
    content TEXT NOT NULL,
    -- A generated rule's words may come from a logged text.
    is_from_log INTEGER NOT NULL
);
CREATE TRIGGER replaced_rules_go_with_any_text AFTER DELETE ON texts BEGIN
    DELETE FROM replaced WHERE is_from_log;
END;
