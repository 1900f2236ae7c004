"""Saved labelers hold these names. After a rename in the code, tell `Stored` the old one."""

from dataclasses import MISSING, fields

from labeling.intents import bulk, fitted

RELEASED = {
    "Fitted": "intents encoder encoder_identity recipe rules seed confirmed finder generated "
    "panel embedded label_model ruled_out sure_from",
    "Confirmed": "texts labels vectors",
    "Recipe": "name kinds combiner pool_size similarity exclusivity evaluation_share "
    "min_accuracy min_coverage min_support guesses_grade rule_weight rounds "
    "neighbours balance sure sure_accuracy unknown",
    "Rules": "off pinned python_file",
    "EntityFinder": "values regexes",
    "Linear": "weights bias",
    "Record": "texts correct incorrect polarity",
    "Report": "name lf_type description state record support weight examples rule",
    "Graded": "function record support",
    "Panel": "functions reports idle",
    "AbsentFunction": "name lf_type description",
    "KnownTexts": "name lf_type description intents log_odds",
    "WordClassifier": "lf_type method vocabulary model",
    "Trees": "roots children word threshold label",
    "NearestTexts": "counts labels",
    "WordRule": "intent words entities title",
    "RegexRule": "intent regex",
    "PatternRule": "intent pattern types",
    "Embedded": "space calibrated reports",
    "Space": "spelling axes",
    "Spelling": "vocabularies projection",
    "Vocabulary": "hashes rarity",
    "Calibrated": "sources weights scope",
    "Sources": "examples spelling names discriminant members memberships member_familiarity "
    "centres weights bias n_neighbours",
    "KernelRidge": "examples coefficients",
    "Scope": "offset slope strangeness",
    "Shortcut": "hashes confidences outcome_of outcomes student",
    "Student": "rarity known linear threshold curve",
}


def test_every_class_and_field_is_still_stored_under_its_released_name():
    now = {each.name: each for each in (*fitted.STORED, *bulk.STORED)}
    for name, released in RELEASED.items():
        stored = now[name]
        needed = {
            stored.fields[field.name]
            for field in fields(stored.cls)
            if field.default is MISSING and field.default_factory is MISSING
        }
        # A field that is new needs a default, since released files lack it.
        assert needed <= set(released.split()) <= set(stored.fields.values()), name
