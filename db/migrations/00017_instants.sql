-- +goose Up

-- +goose StatementBegin
-- udl_time for what editors enter. Contentful leaves out the seconds, and may
-- leave out the zone or the whole time. Those count as UTC and midnight.
CREATE FUNCTION udl_instant(value text) RETURNS timestamptz
LANGUAGE sql STABLE PARALLEL SAFE
RETURN CASE WHEN value COLLATE "C" ~ '^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$' THEN
    udl_time(left(value, 10) || 'T' || coalesce(nullif(substr(value, 12, 5), ''), '00:00')
             || coalesce(substring(substr(value, 17) FROM '^:[0-9.]+'), ':00')
             || coalesce(substring(substr(value, 17) FROM '[Z+-].*'), 'Z'))
END;
-- +goose StatementEnd
