"""Writing events into a tracker store as Rasa does."""

import json
import time
import uuid

import sqlalchemy as sa

TABLE = sa.Table(
    "events",
    sa.MetaData(),
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("sender_id", sa.String(255), nullable=False, index=True),
    sa.Column("type_name", sa.String(255), nullable=False),
    sa.Column("timestamp", sa.Float),
    sa.Column("intent_name", sa.String(255)),
    sa.Column("action_name", sa.String(255)),
    sa.Column("data", sa.Text),
)


def empty_store(url):
    url = url.replace("postgresql://", "postgresql+psycopg://")
    engine = sa.create_engine(url, poolclass=sa.NullPool)
    TABLE.drop(engine, checkfirst=True)
    TABLE.create(engine)
    return engine


def append(connection, sender, *events):
    for event in events:
        event = {"timestamp": time.time()} | event
        row = {"type_name": event["event"], "action_name": event.get("name")}
        row |= {"sender_id": sender, "timestamp": event["timestamp"], "data": json.dumps(event)}
        connection.execute(TABLE.insert(), row)


def save(engine, sender, *events):
    with engine.begin() as connection:
        append(connection, sender, *events)


def user(text, intent="greet", confidence=0.4, entities=(), metadata=None, **fields):
    parse_data = {"intent": {"name": intent, "confidence": confidence}, "entities": list(entities)}
    return {
        "event": "user",
        "text": text,
        "parse_data": parse_data | {"text": text, "text_tokens": []},
        "message_id": uuid.uuid4().hex,
        "metadata": {"model_id": "m1"} | (metadata or {}),
    } | fields


def bot(text):
    return {"event": "bot", "text": text}


def slot(name, value):
    return {"event": "slot", "name": name, "value": value}
