package db

import _ "embed" // for the directive below

// FollowerStaging creates the temporary table of a follower's catch-up.
//
//go:embed follower_staging.sql
var FollowerStaging string
