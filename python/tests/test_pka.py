"""The pKa functions give what the commands give, from files and from pandas."""

import pandas as pd
from conftest import EXAMPLES, TABLE, command, printed
from marginal import pka


def test_a_table_in_pandas_is_fitted_and_predicted_as_its_file_is(tmp_path):
    frame, file = pd.read_csv(TABLE), tmp_path / "model.json"
    expected = command("pka", "fit", TABLE, "--methods", "learned,empirical", "-o", file)
    model = pka.fit(frame.set_index("site"), methods=["learned", "empirical"])
    assert model.to_dict()["methods"] == expected["methods"]
    assert pka.load(file).to_dict() == expected

    expected = command("pka", "predict", file, TABLE, "--level", "0.8")["predictions"]
    model.save(tmp_path / "saved.json")
    for found in [
        pka.predict(model, frame, level=0.8),
        pka.predict(frame, model=model, level=0.8),
        pka.predict(tmp_path / "saved.json", TABLE, level=0.8),
    ]:
        assert found.to_dict()["predictions"] == expected
        assert list(found.to_pandas()["pka"]) == [site.pka for site in found.predictions]


def test_a_joined_table_has_a_column_for_each_method():
    propka = "SUMMARY OF THIS PREDICTION\n Group pKa model-pKa\n   ASP  18 A     3.53       3.80\n"
    measured = pd.DataFrame({"site": ["A:18"], "residue": ["ASP"], "experimental": [2.7]})
    row = pka.table({"mine": propka}, measured).to_pandas().iloc[0]
    assert (row["site"], row["experimental"], row["mine"]) == ("A:18", 2.7, 3.53)
    assert pka.table(TABLE, null_model=True).to_dict() == command(
        "pka", "table", TABLE, "--null-model"
    )


def test_a_study_takes_classes_and_costs_as_dicts():
    cost = {"empirical": 1, "learned": 2, "continuum": 100, "dynamics": 1e4}
    study = pka.evaluate(TABLE, splits=5, cost=cost, class_={"quick": ["empirical", "learned"]})
    flags = [
        "--cost",
        "empirical=1,learned=2,continuum=100,dynamics=10000",
        "--class",
        "quick=empirical,learned",
    ]
    assert study.to_dict() == command("pka", "evaluate", TABLE, "--splits", 5, *flags)
    assert study.to_pandas()["rmse"][0] == study.results[0].rmse


def test_a_structure_is_titrated_and_protonated_as_the_command_does_it(tmp_path):
    structure = EXAMPLES / "pka/4lzt.pdb"
    found = pka.predict(structure, ph=7)
    assert found.to_dict() == command("pka", "predict", structure, "--ph", 7)
    assert found.to_pandas("structures")["net_charge"][0] == found.structures[0].net_charge
    from_text = pka.predict(structure.read_text())
    assert [site.pka for site in from_text.predictions] == [site.pka for site in found.predictions]
    pka.protonate(structure, ph=3).save(tmp_path / "acid.pdb")
    assert (tmp_path / "acid.pdb").read_text() == printed("pka", "protonate", structure, "--ph", 3)
