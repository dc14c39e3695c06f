package config_test

import (
	"os"
	"testing"

	"github.com/joho/godotenv"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/udl-go/udl/internal/config"
)

func TestTheImageNeedsATokenAndTakesTheExampleVariables(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("../../deploy/udl.yaml")
	require.NoError(t, err)
	variables, err := godotenv.Read("../../.env.example")
	require.NoError(t, err)
	variables["DATABASE_URL"], variables["PORT"] = "postgres://udl@postgres/udl", "8080"
	variables["SHOPIFY_STORE_DOMAIN"], variables["SHOPIFY_CLIENT_ID"], variables["SHOPIFY_CLIENT_SECRET"] = "acme", "id", "secret"
	env := func(name string) (string, bool) {
		value, set := variables[name]
		return value, set
	}

	_, err = config.Parse(text, env)
	require.ErrorContains(t, err, "read_token")

	variables["UDL_READ_TOKEN"] = "a-long-enough-read-token"
	cfg, err := config.Parse(text, env)
	require.NoError(t, err)
	assert.Equal(t, "0.0.0.0:8080", cfg.Listen)
}

func TestTheImageBuildsWithoutCacheMounts(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("../../Dockerfile")
	require.NoError(t, err)
	assert.NotContains(t, string(text), "--mount", "Railway refuses a cache mount whose id does not name its service")
}
