"""Ranking, packing and learning give what the command gives, from every kind of input."""

import gzip
import pickle

import marginal
import numpy as np
import pytest
from conftest import EXAMPLES, MODEL, SEQUENCE, UBIQUITIN, backbone, command, printed

MODELS, NATIVE = UBIQUITIN / "models", UBIQUITIN / "native.pdb"


def test_a_ranking_is_the_commands():
    ranking = marginal.rank(MODELS, native=NATIVE, pool=True, residues=True, mixed=False)
    expected = command("rank", MODELS, "--native", NATIVE, "--pool", "--residues")
    assert ranking.to_dict() == expected
    best = ranking.decoys[0]
    assert isinstance(best, marginal.Decoy) and best.score == expected["decoys"][0]["score"]
    assert best.terms.solvation == expected["decoys"][0]["terms"]["solvation"]
    assert best.residues[0].name == "MET" and best.path is None
    with pytest.raises(AttributeError, match="scroe"):
        _ = best.scroe


def test_a_ranking_is_saved_as_its_name_says(tmp_path):
    ranking = marginal.rank(str(MODELS))
    for name, format in [("r.tsv", "tsv"), ("r.sc", "rosetta"), ("r.json", "json")]:
        ranking.save(tmp_path / f"{name}.gz")
        text = gzip.decompress((tmp_path / f"{name}.gz").read_bytes()).decode()
        assert text == printed("rank", MODELS, "--format", format)
    with pytest.raises(marginal.UsageError, match="rosetta"):
        ranking.save(tmp_path / "r.pdb")
    assert len(list(tmp_path.iterdir())) == 3


def test_tables_have_a_row_for_each_decoy_or_residue():
    ranking = marginal.rank(MODELS, residues=True)
    table, residues = ranking.to_pandas(), ranking.to_pandas("residues")
    assert list(table["score"]) == [decoy.score for decoy in ranking.decoys]
    assert table["solvation"][0] == ranking.decoys[0].terms.solvation
    assert len(residues) == 5 * 76 and residues["decoy"][0] == ranking.decoys[0].name


def test_a_notebook_shows_names_as_text_and_what_was_left_out():
    ranking = marginal.rank({"<b>.pdb": MODEL.read_text(), "<i>.pdb": b"no atoms"})
    shown = ranking._repr_html_()
    assert "&lt;b&gt;.pdb" in shown and "Left out &lt;i&gt;.pdb" in shown
    assert "<b>" not in shown and "<i>" not in shown
    assert len(repr(ranking)) < 400


def test_text_bytes_and_arrays_score_as_the_file_does():
    points, expected = backbone(MODEL), marginal.score(MODEL).score
    atom37 = np.zeros((76, 37, 3))
    atom37[:, [0, 1, 2, 4]] = points
    for model in [
        MODEL.read_text(),
        gzip.compress(MODEL.read_bytes()),
        marginal.Backbone(SEQUENCE, points),
    ]:
        assert marginal.score(model).score == expected
    for array in [points, np.asfortranarray(points), atom37]:
        assert marginal.score(array, SEQUENCE).score == expected
    assert (
        marginal.score(points, f">ubiquitin\n{SEQUENCE[:60]}\n{SEQUENCE[60:]}\n").score == expected
    )
    assert marginal.score(points[:, :3].astype(np.float32), SEQUENCE).length == 76


def test_a_stack_of_arrays_is_ranked_alone_or_beside_files():
    files = sorted(MODELS.iterdir())
    stack = np.stack([backbone(file) for file in files])
    expected = [(d.score, d.rmsd) for d in marginal.rank(files, native=NATIVE).decoys]
    for models, native in [(stack, backbone(NATIVE)), ([*stack[:2], *files[2:]], NATIVE)]:
        ranking = marginal.rank(models, sequence=SEQUENCE, native=native)
        assert [(d.score, d.rmsd) for d in ranking.decoys] == expected


def test_designs_of_different_sequences_are_compared():
    points = backbone(NATIVE)
    designs = {
        "wild": marginal.Backbone(SEQUENCE, points),
        "asp": marginal.Backbone("D" * 76, points),
    }
    ranking = marginal.rank(designs, mixed=True)
    assert [decoy.name for decoy in ranking.decoys] == ["wild", "asp"]
    assert marginal.score(points, SEQUENCE, mixed=True).score == ranking.decoys[0].score


def test_packing_and_annotating_are_the_commands(tmp_path):
    packed = marginal.pack(MODEL)
    assert packed.to_dict() == command("pack", MODEL)
    assert marginal.pack(backbone(MODEL), SEQUENCE).residues == packed.residues
    assert marginal.score(packed).length == 76
    marginal.annotate(MODEL, format="cif").save(tmp_path / "q.cif")
    assert (tmp_path / "q.cif").read_text() == printed("annotate", MODEL, "--format", "cif")


def test_shards_merge_into_the_whole_ranking(tmp_path):
    files = sorted(MODELS.iterdir())
    assert marginal.sequence(files) == SEQUENCE
    first, second = (
        marginal.rank(some, sequence=SEQUENCE, shard=True) for some in (files[:2], files[2:])
    )
    second.save(tmp_path / "2.json")
    assert marginal.merge([first, tmp_path / "2.json"]) == marginal.rank(files)


def test_a_trained_ranker_is_the_commands_and_can_be_kept(tmp_path):
    targets, file = EXAMPLES / "ranking", tmp_path / "ours.json"
    ranker = marginal.train(targets, from_="physics", loss="likelihood")
    assert ranker.to_dict() == command(
        "train", targets, "--from", "physics", "--loss", "likelihood"
    )
    ranker.save(file)
    expected = command("rank", MODELS, "--ranker", file)
    for same in [ranker, pickle.loads(pickle.dumps(ranker)), marginal.Ranker.load(file), file]:
        assert marginal.rank(MODELS, ranker=same).to_dict()["decoys"] == expected["decoys"]
    assert marginal.evaluate(targets, ranker=file).to_dict() == command(
        "evaluate", targets, "--ranker", file
    )


@pytest.mark.parametrize(
    ("models", "options", "kind", "words"),
    [
        ("absent.pdb", {}, "nothing_left", "absent.pdb"),
        ("no\natoms", {}, "nothing_left", "no atoms"),
        ([], {}, "input", "no model"),
        (MODEL, {"pol": True}, "usage", "no option `pol`.*pool"),
        (MODEL, {"pool": "perhaps"}, "usage", "pool"),
        (MODEL, {"confidence": "maybe"}, "usage", "ignore"),
        (MODEL, {"max_decoys": 0}, "limit", "max-decoys"),
        (MODEL, {"ranker": "absent"}, "input", "physics"),
        (np.zeros((76, 4, 3)), {}, "usage", "sequence"),
        (np.zeros((76, 3)), {"sequence": SEQUENCE}, "input", "shape"),
        (np.zeros((75, 4, 3)), {"sequence": SEQUENCE}, "input", "76 residues"),
        (np.zeros((3, 4, 3)), {"sequence": "AAAA"}, "input", "4 residues"),
    ],
)
def test_an_error_has_a_kind_and_names_its_cause(models, options, kind, words):
    with pytest.raises(marginal.MarginalError, match=words) as caught:
        marginal.rank(models, **options)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.kind == kind and str(error) == str(caught.value)
    if words == "no atoms":
        assert error.rejected[0]["kind"] == "no_atoms"


def test_a_batch_is_the_commands_and_is_refused_without_each():
    targets = EXAMPLES / "ranking"
    folders = [targets / "crambin", UBIQUITIN]
    batch = marginal.rank(folders, each=True)
    assert batch.to_dict() == command("rank", *folders, "--each")
    assert batch.to_text() == printed("rank", *folders, "--each", "--format", "tsv")
    assert list(batch.to_pandas()["target"]) == 5 * ["crambin"] + 5 * ["ubiquitin"]
    assert batch.targets[1].decoys == marginal.rank(MODELS, native=NATIVE).decoys
    with pytest.raises(marginal.InputError, match="`each`"):
        marginal.rank(folders)


def test_partners_choose_a_complexs_interface():
    models = EXAMPLES / "complex/protease/models"
    ranking = marginal.rank(models, partners="A:B", confidence="ignore")
    assert ranking.to_dict() == command(
        "rank", models, "--partners", "A:B", "--confidence", "ignore"
    )
    assert ranking.decoys[0].interfaces[0].chains == ["A", "B"]
