"""ESM-2's contacts beside those of the transformers library: esm.py BINARY SIZE FOLDER [LENGTH...]

FOLDER holds that size's files from Hugging Face. Needs torch and transformers. Both run on one
thread; ours is timed as a whole process, less its check of the digest, and theirs once it is loaded.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time

import torch
from transformers import EsmModel, EsmTokenizer

UBIQUITIN = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"
CRAMBIN = "TTCCPSIVARSNFNVCRLPGTPEALCATYTGCIIIPGATCPGDYAN"
LEAST_PROBABILITY = 0.05
LEAST_SEPARATION = 6

binary, size, folder, *lengths = sys.argv[1:]


def ours(letters: str) -> tuple[dict[tuple[int, int], float], float]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [binary, "contacts", letters, "--size", size, "--esm", folder, "--threads", "1"]
    with tempfile.TemporaryDirectory() as cache:
        table = subprocess.check_output(command, env=os.environ | {"MARGINAL_CACHE": cache})
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    rows = [line.split() for line in table.decode().splitlines()[1:]]
    contacts = {(int(i) - 1, int(j) - 1): float(p) for _, i, j, p in rows}
    return contacts, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


torch.set_num_threads(1)
model = EsmModel.from_pretrained(folder, attn_implementation="eager").eval()
tokenizer = EsmTokenizer.from_pretrained(folder)
digest_seconds = min(ours("A")[1] for _ in range(2))
print(f"checking the digest of a named folder: {digest_seconds:.2f} s")
for length in map(int, lengths or ["76", "300"]):
    letters = ((UBIQUITIN + CRAMBIN) * 9)[:length]
    tokens = tokenizer(letters, return_tensors="pt")
    start = time.process_time()
    with torch.no_grad():
        theirs = model.predict_contacts(tokens["input_ids"], tokens["attention_mask"])[0].tolist()
    their_seconds = time.process_time() - start
    contacts, seconds = ours(letters)
    # A contact that we do not list is at most at the threshold.
    worst = max(
        abs(contacts.get((i, j), min(theirs[i][j], LEAST_PROBABILITY)) - theirs[i][j])
        for i in range(length)
        for j in range(i + LEAST_SEPARATION, length)
    )
    print(
        f"{length} residues, {len(contacts)} contacts: largest difference {worst:.5f};"
        f" CPU {seconds - digest_seconds:.2f} s against {their_seconds:.2f} s"
    )
