from pydantic import BaseModel


class ConformerSettings(BaseModel):
    method: str = "fast"
    seed: int = 0
    effort: int = 1
    crest_level: str = "gfn1"
    crest_mode: str = "full"


class VibrationSettings(BaseModel):
    method: str = "fast"
