-- Lines that autolf wrote for messages that are now erased. A row stays for good, because a stash
-- or another branch may bring its line back at any time.
CREATE TABLE erased_lines (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TRIGGER lines_may_be_approved_anew AFTER INSERT ON decisions
WHEN NEW.action = 'approve' BEGIN
    DELETE FROM erased_lines WHERE key = NEW.text_key;
END;

-- Messages that their authors deleted, so that a backup can be brought up to date.
CREATE TABLE deletions (channel TEXT NOT NULL, ts TEXT NOT NULL, PRIMARY KEY (channel, ts)) WITHOUT ROWID;
