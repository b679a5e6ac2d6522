"""The smooth class: nearby rows tend to share a class."""

from algui.learners.smooth.learner import STRATEGIES, SmoothLearner, smooth_learner

__all__ = ["STRATEGIES", "SmoothLearner", "smooth_learner"]
