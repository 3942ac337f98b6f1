"""Windows cannot replace a file that a spreadsheet holds open."""

import pandas as pd
import pytest

from astrozoo import training
from astrozoo.training.run.curve import mean_curve
from support import DICE, hold_open


def test_an_open_curve_does_not_end_the_run(tiny, tmp_path, monkeypatch):
    settings = {"config": tiny | {"stages": [{}]}, "progress": False}
    training.train(DICE, tmp_path, 512, **settings)
    with monkeypatch.context() as patch:
        hold_open(patch, tmp_path / "curve.csv")
        with pytest.warns(UserWarning, match=r"curve.csv.* curve.new.csv is kept current"):
            training.train(DICE, tmp_path, 1024, resume=True, progress=False)
    assert pd.read_csv(tmp_path / "curve.new.csv")["steps"].tolist() == [512, 1024]
    assert mean_curve([tmp_path])["steps"].tolist() == [512, 1024]
    training.train(DICE, tmp_path, 1536, resume=True, progress=False)
    assert pd.read_csv(tmp_path / "curve.csv")["steps"].tolist() == [512, 1024, 1536]
    assert not (tmp_path / "curve.new.csv").exists()
