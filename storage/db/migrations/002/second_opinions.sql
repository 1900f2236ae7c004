-- Texts that one maintainer passed to another, and what that one answered.
CREATE TABLE second_opinions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text_id INTEGER NOT NULL REFERENCES texts ON DELETE CASCADE,
    asker TEXT NOT NULL,
    adviser TEXT NOT NULL,
    -- As the asker saw it: masked, and perhaps edited.
    text TEXT NOT NULL,
    note TEXT NOT NULL,
    -- approve or no_intent; null where they only commented.
    action TEXT,
    intent TEXT,
    comment TEXT NOT NULL DEFAULT '',
    answered_at REAL
);
CREATE INDEX second_opinions_by_text ON second_opinions (text_id);
-- An approved text keeps its row when its messages expire.
CREATE TRIGGER second_opinions_go_with_their_messages AFTER UPDATE OF asked ON texts
WHEN NEW.asked = 0 BEGIN
    DELETE FROM second_opinions WHERE text_id = NEW.id;
END;
