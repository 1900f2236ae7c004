-- Renames, merges, splits and deletions of intents. Each is one press: a decision of the kind
-- `intent`, and for a split or a deletion the decisions that move or remove its examples.
CREATE TABLE intent_changes (
    batch INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    old TEXT NOT NULL,
    -- A list: the new name, the intent merged into, or the parts split off.
    new TEXT NOT NULL,
    -- Of the examples that `old` had.
    keys TEXT NOT NULL,
    -- What a merged intent answers with, and what it answered with before.
    answer TEXT,
    earlier_answer TEXT,
    -- Its state when the examples, names and answers last followed it.
    followed_standing INTEGER NOT NULL DEFAULT 0,
    followed_pending INTEGER NOT NULL DEFAULT 0
);

-- `intent` has the changes that are not in the files yet laid over it. This is what the files say.
ALTER TABLE examples ADD COLUMN intent_in_files TEXT;
-- Its intent was deleted, and the files still have the line.
ALTER TABLE examples ADD COLUMN is_deleted INTEGER NOT NULL DEFAULT 0;
