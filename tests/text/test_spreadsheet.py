import pytest

from wulin_text.spreadsheet import as_cell

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1", "＝1+1", "'quoted"]
VALUES = ["007", "1e5", "１２", "2026-01-02", "$5", "TRUE", "NA", "n/a", "None", "SEPT2", "May 5"]


@pytest.mark.parametrize("text", FORMULAS + VALUES)
def test_what_could_pass_for_a_formula_or_a_value_is_marked_as_text(text):
    assert as_cell(text) == f"'{text}"


@pytest.mark.parametrize(
    "text", ["", "Li Xiaoyao", "李逍遙", "Nana", "Mary", "May", "a=1", "gpt-5"]
)
def test_other_text_is_left_alone(text):
    assert as_cell(text) == text
