-- Decisions that were taken back, and then recorded again.
CREATE TABLE restorations (
    taken_back INTEGER PRIMARY KEY REFERENCES decisions ON DELETE CASCADE,
    again INTEGER NOT NULL UNIQUE REFERENCES decisions ON DELETE CASCADE,
    -- The id under which it was first recorded.
    original INTEGER NOT NULL,
    -- It had been superseded, and this press took back what superseded it.
    by_batch INTEGER
);
CREATE INDEX restorations_by_original ON restorations (original);
-- Numbers the press that last released it after a rollback.
ALTER TABLE decision_states ADD COLUMN release_number INTEGER;
