-- +goose Up

-- What a source has last reported of the languages and countries that it mirrors, and of the scopes that it lacks.
ALTER TABLE sources RENAME COLUMN locales TO coverage;
UPDATE sources SET coverage = jsonb_build_object('locales', coverage) WHERE coverage IS NOT NULL;

ALTER TABLE merges RENAME COLUMN locales TO coverage;
UPDATE merges SET coverage = jsonb_strip_nulls(jsonb_build_object('locales', coverage));
