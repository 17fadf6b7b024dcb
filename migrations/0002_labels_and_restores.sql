-- The caller's own name for the job.
ALTER TABLE jobs ADD COLUMN label TEXT;
CREATE INDEX jobs_by_label ON jobs (label, number) WHERE label IS NOT NULL;

-- The start of the term for which a job is kept: when it ended, or was last restored from a backup.
ALTER TABLE jobs ADD COLUMN kept_from TEXT;
UPDATE jobs SET kept_from = finished_at;
CREATE INDEX jobs_by_term ON jobs (kept_from);

-- What the result left out or changed, as JSON, for the headers of its answers.
ALTER TABLE jobs ADD COLUMN remarks TEXT;
