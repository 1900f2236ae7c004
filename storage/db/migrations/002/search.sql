-- The words of each logged text, by its id. They are parted in Python, which knows the scripts
-- that have no spaces.
CREATE VIRTUAL TABLE text_words USING fts5 (words, tokenize = 'porter ascii', columnsize = 0);
-- The signs of each text's vector, a bit for each number: a million are read in a moment.
CREATE TABLE sign_bits (
    text_id INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE,
    bits BLOB NOT NULL
);

-- Logging only leaves an id here, since indexing many at once is far cheaper.
CREATE TABLE texts_to_index (text_id INTEGER PRIMARY KEY REFERENCES texts ON DELETE CASCADE);
INSERT INTO texts_to_index SELECT id FROM texts;
CREATE TRIGGER index_new_text AFTER INSERT ON texts BEGIN
    INSERT INTO texts_to_index VALUES (NEW.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER index_text_asked_anew AFTER UPDATE OF asked ON texts
WHEN OLD.asked = 0 AND NEW.asked > 0 BEGIN
    INSERT INTO texts_to_index VALUES (NEW.id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER index_new_vector AFTER INSERT ON vectors BEGIN
    INSERT INTO texts_to_index SELECT id FROM texts WHERE key = NEW.key ON CONFLICT DO NOTHING;
END;

-- An approved text keeps its row when its messages expire, but is no longer found.
CREATE TRIGGER index_goes_with_the_messages AFTER UPDATE OF asked ON texts WHEN NEW.asked = 0 BEGIN
    DELETE FROM text_words WHERE rowid = NEW.id;
    DELETE FROM sign_bits WHERE text_id = NEW.id;
END;
CREATE TRIGGER words_go_with_their_text AFTER DELETE ON texts BEGIN
    DELETE FROM text_words WHERE rowid = OLD.id;
END;
