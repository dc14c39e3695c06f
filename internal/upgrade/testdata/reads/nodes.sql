-- A changed checksum means that the upgrade rewrote documents, and every feed reader will fetch them again.
SELECT source, type, scope, count(*), md5(string_agg(id || digest, '' ORDER BY id)) AS checksum
FROM nodes
GROUP BY source, type, scope;
