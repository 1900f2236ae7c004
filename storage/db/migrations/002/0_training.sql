ALTER TABLE fates RENAME TO decision_states;

-- Only writing the training files sets `written` and `proposed`; reading them changes no decision.
-- autolf began to write it, or put it into a pull request. The files may show it at any time.
ALTER TABLE decision_states ADD COLUMN proposed INTEGER NOT NULL DEFAULT 0;
INSERT INTO decision_states (decision_id, proposed)
SELECT id, 1 FROM decisions
WHERE id IN (SELECT j.value FROM facts, json_each(facts.value) j WHERE name = 'proposed')
ON CONFLICT DO UPDATE SET proposed = 1;
DELETE FROM facts WHERE name = 'proposed';

-- Intents that the training files had and have no longer. A row goes when its intent comes back.
CREATE TABLE vanished_intents (
    name TEXT PRIMARY KEY,
    -- Of the examples that it had.
    keys TEXT NOT NULL,
    -- The intent that took over most of them.
    heir TEXT,
    is_merged INTEGER NOT NULL
);
DELETE FROM renamed_intents WHERE old IN (SELECT intent FROM examples UNION SELECT name FROM new_intents);
INSERT INTO vanished_intents SELECT old, '[]', new, 1 FROM renamed_intents;
-- `renamed_intents` follows each chain of heirs to an intent that the files have now.
ALTER TABLE renamed_intents ADD COLUMN is_merged INTEGER NOT NULL DEFAULT 1;

-- The decisions that a model was the first to learn. Rolling it back holds them.
CREATE TABLE model_decisions (
    model TEXT NOT NULL REFERENCES models (id) ON DELETE CASCADE,
    decision_id INTEGER NOT NULL REFERENCES decisions ON DELETE CASCADE,
    PRIMARY KEY (decision_id, model)
);
INSERT OR IGNORE INTO model_decisions
SELECT e.model, d.id FROM model_examples e JOIN decisions d ON d.text_key = e.key
WHERE e.is_new AND d.action = 'approve';
INSERT OR IGNORE INTO model_decisions
SELECT m.id, d.id FROM models m JOIN decisions d ON d.action IN ('move', 'remove')
    AND d.at < m.trained_at AND d.at > coalesce((
        SELECT max(trained_at) FROM models
        WHERE number < m.number AND state IN ('serving', 'retired', 'dropped')), 0);
ALTER TABLE model_examples DROP COLUMN is_new;

-- The decisions, with what the training files now say of their intents laid over them.
DROP VIEW verdicts;
CREATE VIEW recorded_decisions AS
SELECT id, batch, kind, subject, action, text, text_key,
    coalesce(
        -- People have moved its line.
        CASE WHEN action = 'approve' AND NOT undone AND NOT held THEN
            (SELECT intent FROM examples INDEXED BY examples_by_key WHERE key = text_key) END,
        (SELECT new FROM renamed_intents WHERE old = v.intent),
        intent
    ) AS intent,
    entities,
    coalesce((SELECT new FROM renamed_intents WHERE old = v.suggested), suggested) AS suggested,
    confidence, read, maintainer, at, written, proposed, held, undone
FROM (
    SELECT d.id, d.batch, d.kind, d.subject, d.action, d.text, d.text_key,
        coalesce(f.intent, d.intent) AS intent, d.entities, d.suggested, d.confidence, d.read,
        d.maintainer, d.at, coalesce(f.written, 0) AS written,
        coalesce(f.proposed, 0) AS proposed, coalesce(f.held, 0) AS held,
        EXISTS (SELECT 1 FROM decisions u WHERE u.undoes = d.id)
        -- A duplicate stands only while the training data has its text, and until it is decided anew.
        OR d.action = 'duplicate' AND (
            EXISTS (SELECT 1 FROM decisions n
                WHERE n.subject = d.subject AND n.kind = d.kind AND n.id > d.id)
            OR NOT EXISTS (SELECT 1 FROM examples WHERE key = d.text_key) AND NOT EXISTS (
                SELECT 1 FROM decisions a WHERE a.text_key = d.text_key AND a.action = 'approve'
                    AND NOT EXISTS (SELECT 1 FROM decisions u WHERE u.undoes = a.id))
        ) AS undone
    FROM decisions d LEFT JOIN decision_states f ON f.decision_id = d.id
    -- Without the +, SQLite takes the unique index on `undoes` to give one row, and reads all of it.
    WHERE +d.undoes IS NULL
) v;

DROP VIEW open_texts;
CREATE VIEW open_texts AS
SELECT * FROM texts t
WHERE t.asked > 0 AND t.problem IS NULL
    AND NOT EXISTS (SELECT 1 FROM examples e WHERE e.key = t.key)
    -- Until a withdrawn line has left the files, a new approval would be taken for its duplicate.
    AND NOT EXISTS (
        SELECT 1 FROM recorded_decisions v WHERE v.subject = t.key
            AND (NOT v.undone OR v.written AND EXISTS (SELECT 1 FROM examples WHERE key = v.text_key))
    )
    AND NOT EXISTS (
        SELECT 1 FROM recorded_decisions v WHERE v.text_key = t.key AND v.action = 'approve' AND NOT v.undone
    );

DROP TRIGGER remember_the_sample;
CREATE TRIGGER remember_the_sample AFTER UPDATE OF outcome ON groups BEGIN
    INSERT OR IGNORE INTO sample_readings
    SELECT v.id, NEW.id FROM group_texts g CROSS JOIN texts t ON t.id = g.text_id
    CROSS JOIN recorded_decisions v ON v.subject = t.key AND v.kind = 'query' AND NOT v.undone
    WHERE g.group_id = NEW.id AND g.in_sample;
END;

DROP VIEW standing_drafts;
CREATE VIEW standing_drafts AS
SELECT d.*, (
    SELECT action FROM recorded_decisions
    WHERE subject = CAST(d.id AS TEXT) AND kind = d.kind AND NOT undone
) AS action
FROM drafts d WHERE content IS NOT NULL;
