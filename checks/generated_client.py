"""Both jobs through the client that `specification.py` has just generated."""

import sys
from pathlib import Path

from marginal_client import Client, models, types
from marginal_client.api.jobs import get_job
from marginal_client.api.pka import pka_fit, pka_predict
from marginal_client.api.ranking import rank

client, examples = Client(sys.argv[1]), Path(sys.argv[2], "examples")
paths = sorted((examples / "ranking/ubiquitin/models").iterdir())
table = examples / "pka/table.csv"


def file(path: Path) -> types.File:
    return types.File(path.open("rb"), path.name)


parts = models.DecoyParts([file(path) for path in paths], file(paths[0].parents[1] / "native.pdb"))
ranking = rank.sync(client=client, body=parts, residues=True)
assert isinstance(ranking, models.Ranking), ranking
assert len(ranking.decoys) == len(paths) and ranking.decoys[0].rmsd > 0

texts = models.DecoyTexts([models.TextFile(path.read_text(), path.name) for path in paths])
again = rank.sync(client=client, body=texts)
assert [decoy.score for decoy in again.decoys] == [decoy.score for decoy in ranking.decoys]
job = rank.sync(client=client, body=texts, prefer="respond-async")
assert get_job.sync(job.id, client=client).kind == "rank"

ensemble = pka_fit.sync(client=client, body=models.TableParts([file(table)]), name="generated")
assert isinstance(ensemble, models.Ensemble), ensemble
found = pka_predict.sync("generated", client=client, body=file(table))
assert len(found.predictions) == len(table.read_text().splitlines()) - 1
assert all(of.lower < of.pka < of.upper for of in found.predictions)
print(f"the generated client ranked {len(paths)} decoys and fitted {len(ensemble.methods)} methods")
