package chaos_test

import (
	"fmt"

	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/sim/shopsim"
)

// changeLogSQL records every committed change in a table of the test's own, against which the product's records are held.
func changeLogSQL() string {
	return fmt.Sprintf(`
CREATE TABLE seen_changes (node_id text, seq bigint, source text, type text, event text, shopify_id text, title text, private boolean);
CREATE FUNCTION see_write() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
	INSERT INTO seen_changes VALUES (NEW.id, NEW.seq, NEW.source, NEW.type, CASE TG_OP WHEN 'INSERT' THEN 'created' ELSE 'updated' END,
		NEW.shopify_id, NEW.data ->> 'title', strpos(NEW.data::text, '%s') + strpos(NEW.data::text, '"%s"') > 0);
	RETURN NULL;
END $$;
CREATE FUNCTION see_deletion() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
	INSERT INTO seen_changes VALUES (NEW.node_id, NEW.seq, NEW.source, NEW.node_type, 'deleted');
	RETURN NULL;
END $$;
CREATE TRIGGER see_write AFTER INSERT OR UPDATE ON nodes FOR EACH ROW EXECUTE FUNCTION see_write();
CREATE TRIGGER see_deletion AFTER INSERT OR UPDATE ON deletions FOR EACH ROW EXECUTE FUNCTION see_deletion()`, shopsim.HiddenText, shopsim.HiddenPrice)
}

// requireEveryChangeInHistory requires the history to have each creation, update and deletion exactly once.
// A country's prices are left out, since the history files them under the variants.
func (w *world) requireEveryChangeInHistory() {
	const query = `
		WITH seen AS (
			SELECT node_id, event, CASE WHEN event <> 'deleted' THEN seq END AS seq
			FROM seen_changes WHERE type NOT LIKE 'Udl%' AND type <> 'ShopifyPrices'
		), kept AS (
			SELECT node_id, event, CASE WHEN event <> 'deleted' THEN seq END AS seq
			FROM (SELECT DISTINCT node_id, event, seq FROM node_history WHERE node_type <> 'ShopifyPrices' AND coalesce(field, '') NOT LIKE '%@%') changes
			WHERE seq >= (SELECT min(seq) FROM seen_changes)
		)
		SELECT (SELECT count(*) FROM seen),
		       ARRAY(SELECT lost::text FROM (TABLE seen EXCEPT ALL TABLE kept) lost LIMIT 20),
		       ARRAY(SELECT extra::text FROM (TABLE kept EXCEPT ALL TABLE seen) extra LIMIT 20)`
	var count int
	var lost, extra []string
	require.NoError(w.t, w.mirror.QueryRow(w.t.Context(), query).Scan(&count, &lost, &extra))
	require.Positive(w.t, count)
	require.Empty(w.t, lost, "changes that the history lacks")
	require.Empty(w.t, extra, "changes that only the history has")
	w.tally.add("checked: changes that the history has once", count)
}
