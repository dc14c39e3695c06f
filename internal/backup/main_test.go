package backup_test

import (
	"testing"

	"github.com/udl-go/udl/internal/testkit/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }
