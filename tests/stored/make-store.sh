#!/bin/sh
# Writes a database in the current format, for later releases to open: make-store.sh store-2.sqlite
# It holds a ranker, a pKa model, a finished ranking, and the same ranking still queued.
# Then record the release's answers from it, with checks/record_store.py.
set -eu
cd "$(dirname "$0")"
url=http://127.0.0.1:8089
models=../../examples/ranking/crambin/models
../../target/release/marginal serve --listen 127.0.0.1:8089 --database "$1" &
call() { curl -sS --fail-with-body --retry 5 --retry-connrefused "$@"; }

call $url/v1/rankers/physics | call -X PUT --data-binary @- $url/v1/rankers/ours
call --data-binary @../../fuzz/seeds/table/wide.csv "$url/v1/pka/models?name=ours&estimator=bic"
for key in finished queued; do
    call -H "Idempotency-Key: $key" -F decoys=@$models/model_1.pdb -F decoys=@$models/model_5.pdb "$url/v1/rank?ranker=ours"
done
kill $! && wait
sqlite3 "$1" "DELETE FROM results WHERE job IN (SELECT id FROM jobs WHERE number = 2);
    UPDATE jobs SET status = 'queued', started_at = NULL, finished_at = NULL WHERE number = 2; VACUUM"
rm "$1-uploads/lock"
