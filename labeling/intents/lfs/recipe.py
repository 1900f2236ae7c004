"""The labeler's settings: which kinds of LF it has, and how they are pruned and combined."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Annotated, Any, Literal

from annotated_types import Ge, Interval

from labeling.errors import InputError
from labeling.intents.lfs.kinds import DEFAULT_KINDS, KINDS

Share = Annotated[float, Interval(ge=0, le=1)]
if TYPE_CHECKING:
    Kind = str
else:
    Kind = Literal[KINDS]  # so that `with_settings` names the kinds that there are


@dataclass(frozen=True)
class Recipe:
    """docs/labeler.md explains each field."""

    name: str = "default"
    kinds: tuple[Kind, ...] = DEFAULT_KINDS
    combiner: Literal["weighted", "majority", "label-model"] = "weighted"
    pool_size: Annotated[int, Ge(0)] = 5000

    similarity: Share = 0.8
    exclusivity: Share = 0.8
    evaluation_share: Annotated[float, Interval(gt=0, lt=1)] = 0.4
    min_accuracy: Share = 0.7
    min_coverage: Share = 0.0
    min_support: Annotated[int, Ge(1)] = 2
    guesses_grade: bool = False

    rule_weight: Annotated[float, Interval(ge=0, le=10)] = 0.5
    rounds: Annotated[int, Interval(ge=1, le=100)] = 2
    neighbours: Annotated[int, Interval(ge=1, le=100)] = 7
    balance: bool = True

    sure: Share = 0.75
    sure_accuracy: Share = 0.965
    unknown: Share = 0.5

    def with_settings(self, settings: Mapping[str, Any]) -> "Recipe":
        """The recipe with some fields changed, as a config file or the command line gives them."""
        from pydantic import TypeAdapter, ValidationError

        known = [field.name for field in fields(self) if field.name != "name"]
        for name in settings:
            if name not in known:
                raise InputError(f"{name} is no setting of the labeler; it has {', '.join(known)}")
            if isinstance(settings[name], bool) and not isinstance(getattr(self, name), bool):
                raise InputError(f"the labeler's {name} cannot be true or false")
        try:
            return TypeAdapter(Recipe).validate_python(asdict(self) | dict(settings))
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(
                f"the labeler's {fault['loc'][0]} cannot be {fault['input']!r}: {fault['msg']}"
            ) from None


DEFAULT = Recipe()
PAPER = Recipe(
    name="paper",
    kinds=("words", "entities", "entity-words", "classifiers"),
    combiner="majority",
    min_support=1,
    guesses_grade=True,
)
RECIPES = {recipe.name: recipe for recipe in (DEFAULT, PAPER)}
