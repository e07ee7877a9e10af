"""Every setting, described and validated once, and the presets."""

from collections.abc import Mapping
from pathlib import PurePath
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from taxograft.errors import InputError

DEFAULT_MODEL = "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct"
MULTILINGUAL_MODEL = "hf:ibm-granite/granite-3.3-2b-instruct"
ENGLISH_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
PLACEMENT_EMBEDDER = "sentence-transformers/all-mpnet-base-v2"
CLASSIFIER_BASE = "distilbert/distilroberta-base"
DEFAULT_DEPTH = 2
MOST_BACKED = 20
"""The default k where every name has items or a reference behind it."""

Preset = Literal["default", "paper"]
ValidatorName = Literal[
    "auto", "ranker", "family", "classifier", "judge", "semantic-v1", "semantic-v2", "none"
]
ContextName = Literal["local", "subtree", "full"]


class RunSettings(BaseModel):
    """What every graph is told."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """For each preset, the values that replace the defaults."""
    incidental: ClassVar[frozenset[str]] = frozenset(
        {"workspace", "concurrency", "ray", "ray_workers", "review", "max_tokens"}
    )
    """Settings that do not change a run's result, and so do not start a new run."""

    preset: Preset = Field("default", description="Our method, or the paper's.")
    model: str = Field(DEFAULT_MODEL, description="hf:NAME_OR_FOLDER, ollama:NAME, or provider:name.")
    embedder: str | None = Field(None, description="A sentence-transformers model; by default by language.")
    language: str | None = Field(None, description="Language of the labels; by default the file's main one.")
    columns: dict[str, str] = Field({}, description="For an ambiguous table: which column has which role.")
    encoding: str | None = Field(None, description="Encoding of a text file; by default it is detected.")
    seed: int = Field(0, ge=0, lt=2**31, description="Seed of every random choice.")
    workspace: str | None = Field(None, description="Folder of runs and proposals; by default in the cache.")
    concurrency: int = Field(4, ge=1, le=256, description="The most requests sent to a server at once.")
    ray: str | None = Field(None, description="Address of a Ray cluster that runs the in-process model.")
    ray_workers: int | None = Field(
        None, ge=1, le=1024, description="Copies of the model; by default one for each GPU, or each machine."
    )

    @model_validator(mode="before")
    @classmethod
    def _fill_from_preset(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        # A form or a command line sends null for what the user left alone.
        chosen = {name: value for name, value in given.items() if value is not None}
        return {**cls.presets.get(str(chosen.get("preset")), {}), **chosen}

    @classmethod
    def parse(cls, given: "Mapping[str, Any] | RunSettings | None") -> Self:
        if isinstance(given, RunSettings):
            given = given.model_dump()
        try:
            return cls.model_validate(given or {})
        except ValidationError as error:
            problem = error.errors()[0]
            name = ".".join(map(str, problem["loc"])) or "settings"
            raise InputError(f"Cannot use {name}={problem['input']!r}: {problem['msg']}.") from None

    def essentials(self) -> dict[str, Any]:
        """The settings that identify a run."""
        return self.model_dump(mode="json", exclude=set(self.incidental))


class ProposalSettings(RunSettings):
    """How names become proposals, whatever their source."""

    dedup: Literal["taxonomy", "siblings"] = Field(
        "taxonomy", description="Drop any variant of any known name, or only the paper's exact repeats."
    )
    validator: ValidatorName = Field(
        "auto",
        description="What passes or drops a candidate. By default a served model that proves a good judge.",
    )
    threshold: float | None = Field(
        None, ge=0, le=1, description="The lowest passing score; by default calibrated, or the paper's."
    )
    k: int | None = Field(None, ge=1, description="The most that a wave adds under one concept.")
    max_new: int | None = Field(None, ge=1, description="Stop after this many additions.")
    runners_up: int = Field(3, ge=0, le=9, description="How many other parents are listed for each term.")
    judge_model: str | None = Field(None, description="The judge's model; by default the generator.")
    guidance: str = Field("", max_length=1000, description="House rules, such as 'no brand names'.")
    wave_size: int = Field(16, ge=1, le=1024, description="Items that are worked on, and saved, together.")
    max_tokens: int | None = Field(None, ge=1, description="Stop before the models have used more tokens.")
    describe: bool = Field(True, description="Draft what most of a new concept's neighbours have.")
    review: bool = Field(False, description="Pause at the end for a person's decisions.")

    @property
    def unjudged(self) -> str:
        """The validator where "auto" finds no judge to believe."""
        return "none"


class ExpandSettings(ProposalSettings):
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": {
            "generator": "chat",
            "dedup": "siblings",
            "validator": "classifier",
            "expand_root": False,
            "max_drop": 0.05,
            "describe": False,
        }
    }

    items: list[str] = Field([], description="Files of your items, such as products or search queries.")
    reference: list[str] = Field([], description="Files of other vocabularies to draw concepts from.")
    memory: bool = Field(
        True, description="Ask the model for names from memory; by default only without items or a reference."
    )
    under: list[str] = Field([], description="Expand these subtrees only: ids, labels or 'A > B' paths.")
    only: list[str] = Field([], description="Expand these concepts alone.")
    k: int = Field(5, ge=1, le=50, description="The most that is added under one concept; 20 without memory.")
    depth: int | None = Field(
        None,
        ge=1,
        le=10,
        description="Levels of additions; 1 does not recurse. By default 2; "
        "the paper preset goes to one level below the seed's deepest.",
    )
    generator: Literal["list", "chat"] = Field(
        "list", description="Draw a wide pool by continuing the list of children, or ask for k names."
    )
    context: ContextName = Field("local", description="How much of the taxonomy the model is shown.")
    min_accepted: int = Field(1, ge=1, description="m: recurse only below at least this many additions.")
    max_drop: float = Field(
        0.2, ge=0, le=1, description="δ: stop where the mean score falls by more than this from the parent's."
    )
    expand_root: bool = Field(True, description="Add children to a lone root too.")

    @model_validator(mode="before")
    @classmethod
    def _follow_sources(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        chosen = {name: value for name, value in given.items() if value is not None}
        for name in {"items", "reference"} & chosen.keys():
            files = chosen[name] if isinstance(chosen[name], list | tuple) else [chosen[name]]
            chosen[name] = [str(file) if isinstance(file, PurePath) else file for file in files]
        if chosen.get("items") or chosen.get("reference"):
            chosen.setdefault("memory", False)
        return chosen if chosen.get("memory", True) else {"k": MOST_BACKED} | chosen

    @property
    def unjudged(self) -> str:
        return "ranker" if self.memory else "none"


class PlaceSettings(ProposalSettings):
    """Placing terms needs no settings of its own."""


class ExtractSettings(ProposalSettings):
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "paper": {"read": "all", "wave_size": 10, "validator": "none", "describe": False}
    }

    relations: list[Annotated[str, Field(pattern=r"^\w[\w -]*$", max_length=60)]] | None = Field(
        None,
        min_length=1,
        max_length=30,
        description="The relations to extract. By default is-a, instance-of, part-of, made-of, used-for, "
        "causes, produces and located-in; the paper preset has its own six.",
    )
    read: Literal["auto", "cued", "all", "none"] = Field(
        "auto",
        description="What the language model reads: sentences that hint at a relation that no pattern found, "
        "every passage, or nothing. By default a served model that proves good reads all, another served "
        "one what is cued, and one in this process only other languages, without a taxonomy.",
    )
    max_terms: int = Field(
        300, ge=0, description="The most terms, of no stated kind, that are placed; those of most documents."
    )
    examples: str | None = Field(None, description="A file of LLMs4OL records to draw demonstrations from.")
    wave_size: int = Field(32, ge=1, le=1024, description="Passages that are worked on, and saved, together.")


SETTINGS: dict[str, type[ProposalSettings]] = {
    "expand": ExpandSettings,
    "extract": ExtractSettings,
    "place": PlaceSettings,
    "suggest": ProposalSettings,
}
