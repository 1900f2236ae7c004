-- So that neither question reads the messages of a large import, or every repeat of a text.
CREATE INDEX messages_from_members ON messages (sent_at)
WHERE text IS NOT NULL AND kind IN ('dm', 'mention', 'channel');
CREATE INDEX messages_with_context ON messages (text_id) WHERE context IS NOT NULL;
