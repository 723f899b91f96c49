"""Learning models. Each rule is plain Python, written once, and serves fitting, simulation and bots."""

from analysis.models.catalogue import BASELINES, LEARNERS, MODELS
from analysis.models.learner import Learner
from analysis.models.model import Model
from analysis.models.parameter import SENSITIVITY, Parameter
from analysis.models.spec import ModelSource, ModelSpec, parse_model

__all__ = [
    "BASELINES",
    "LEARNERS",
    "MODELS",
    "SENSITIVITY",
    "Learner",
    "Model",
    "ModelSource",
    "ModelSpec",
    "Parameter",
    "parse_model",
]
