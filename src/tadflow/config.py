"""The one typed model of the configuration. `config/config.yaml` explains each key."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    field_validator,
)

from tadflow.design import brief
from tadflow.errors import TadflowError

GAS, USUAL_SOLVENT = "gas", "toluene"

Variant = Literal["fingerprint", "fc_attention", "transformer"]
Source = Literal["firefly", "deep4chem", "bu_peng", "tadf_design"]
Ablation = Literal["vibrations", "sampling", "fingerprints"]
METHOD_NAME = (
    f"^(ensemble|fingerprint_trees|(esin|paper)-({'|'.join(get_args(Variant))})"
    f"(-without_({'|'.join(get_args(Ablation))}))?)$"
)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ConformerSettings(Section):
    method: Literal["fast", "crest"] = "fast"
    seed: NonNegativeInt = 0
    effort: PositiveInt = 1
    crest_level: Literal["gfn1", "gfnff"] = "gfn1"
    crest_mode: Literal["full", "quick", "squick", "mquick"] = "full"


class VibrationSettings(Section):
    method: Literal["fast", "force"] = "fast"


class TrainingSettings(Section):
    labels: Path | None = None
    public_data: bool = True
    deep4chem_folder: Path | None = None
    firefly_folder: Path | None = None
    sources: tuple[Source, ...] = get_args(Source)
    preset: Literal["default", "esin", "paper"] = "default"
    variant: Variant = "fc_attention"
    seed: NonNegativeInt = 0
    repeats: PositiveInt = 1

    @property
    def method(self) -> str:
        return f"{self.preset}-{self.variant}"


class FunnelSettings(Section):
    donors: Path | None = None
    acceptors: Path | None = None
    library: Path | None = None
    shortlist_size: PositiveInt = 20


class PropertySettings(Section):
    model: Path | None = None
    labels: Path | None = None
    physics_sample: PositiveInt = 1200
    folds: Annotated[int, Field(ge=2)] = 10
    published_steps: PositiveInt = 4000
    published_folds_run: PositiveInt = 10
    qc_outputs: Path | None = None
    b3lyp_solvent: str = USUAL_SOLVENT

    @field_validator("b3lyp_solvent")
    @classmethod
    def _listed_solvent(cls, text: str) -> str:
        if text in (GAS, USUAL_SOLVENT):
            return text  # without loading the table, which every cluster job would wait for
        from tadflow.data import hosts

        solvents = hosts.table().query("kind == 'solvent'").index
        if (name := hosts.by_name(text)) is None or name not in solvents:
            raise ValueError(f"it should be {GAS}, or one of {', '.join(solvents)}")
        return name


class JobSettings(Section):
    batch_core_minutes: PositiveFloat = 20
    longest_hours: PositiveFloat = 24
    time_limit_factor: PositiveFloat = 20
    time_limit_minimum_s: NonNegativeFloat = 120


class Settings(Section):
    molecules: Path | None = None
    want: dict[str, Any] = {}
    use_input_geometry: bool = False
    model: Path | None = None
    cache: Path = Path("cache")
    retry_failed: bool = False
    evaluated_methods: tuple[Annotated[str, Field(pattern=METHOD_NAME)], ...] = ()
    evaluated_sizes: tuple[Annotated[int, Field(ge=20)], ...] = (335, 939)
    series_core_smarts: str = "c1ccc(cc1)-c1ncncn1"
    report_details: NonNegativeInt = 300
    public_tables: Literal["download"] | Path | None = Field(None, union_mode="left_to_right")
    gpu: bool = False
    conformer: ConformerSettings = ConformerSettings()
    vibrations: VibrationSettings = VibrationSettings()
    training: TrainingSettings = TrainingSettings()
    funnel: FunnelSettings = FunnelSettings()
    properties: PropertySettings = PropertySettings()
    jobs: JobSettings = JobSettings()

    @field_validator("want", mode="before")
    @classmethod
    def _by_target(cls, want: Any) -> Any:
        brief.parse(want)  # names its faults before any work starts
        return ranges_by_target(want)


def ranges_by_target(want: Any) -> dict[str, Any]:
    """Texts such as `emission_nm=450:470` as a mapping, so that layers merge target by target."""
    if isinstance(want, Mapping):
        return dict(want)
    brief.parse(want)  # only here can a target that is named twice be seen
    words = " ".join([want] if isinstance(want, str) else map(str, want or [])).split()
    return dict(word.partition("=")[::2] for word in words)


def validated(config: Mapping[str, Any]) -> Settings:
    try:
        return Settings.model_validate(config)
    except ValidationError as error:
        faults = [
            f"unknown key {key}"
            if fault["type"] == "extra_forbidden"
            else f"{key} is {fault['input']!r}: {fault['msg'].lower()}"
            for fault in error.errors()
            for key in [".".join(map(str, fault["loc"]))]
        ]
        raise TadflowError(f"configuration: {'; '.join(faults)}") from None
