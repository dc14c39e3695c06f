# The release wrote follower.sql.gz with this configuration. The test fills in the address.
deletion_log_ttl: 876000h
remote:
  url: ${ORIGIN}
  token: origin-read-token
