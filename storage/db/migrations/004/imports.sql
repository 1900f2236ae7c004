-- A digest of an imported row's date and text, by which a file that overlaps finds it again.
ALTER TABLE messages ADD COLUMN date_key TEXT;
CREATE INDEX messages_by_date_key ON messages (date_key) WHERE date_key IS NOT NULL;
