"""Collections of decisions: how they are stored, and how a learner reads them."""

from .collection import Collection, Samples, load_collection

__all__ = ["Collection", "Samples", "load_collection"]
