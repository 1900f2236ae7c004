-- What members see in place of an intent's name.
CREATE TABLE intent_titles (intent TEXT PRIMARY KEY, title TEXT NOT NULL);
