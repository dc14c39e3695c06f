-- The dump's keys are all the shop's. Other sources add keys of their own when they start to sync.
SELECT source, kind, key FROM pending_keys WHERE source = 'shop';
