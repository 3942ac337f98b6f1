"""An agent for anything that reads and writes text, such as a language model."""

from .agent import TextAgent, text_agent

__all__ = ["TextAgent", "text_agent"]
