-- What an embedded model learnt from besides its examples, so that it can be fitted again as it was,
-- or without what was erased. It holds ids and no text. A model is here before it is on offer.
CREATE TABLE model_sources (
    model TEXT PRIMARY KEY,
    content TEXT NOT NULL
);
