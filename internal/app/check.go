package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/udl-go/udl/db"
	"github.com/udl-go/udl/internal/catalog"
	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/dbgen"
	"github.com/udl-go/udl/internal/source"
)

// checkTimeout bounds the check of one source, whose upstream may not answer at all.
const checkTimeout = 3 * time.Minute

// Check tries the database and each source, changing neither, and reports as it goes.
func Check(ctx context.Context, cfg *config.Config, log *slog.Logger, report func(source.Finding)) {
	detail, err := checkDatabase(ctx, cfg, log)
	report(source.Finding{Subject: "database", Detail: detail, Err: err})
	if cfg.Remote.URL != "" {
		report(source.Finding{Subject: "remote", Detail: "follows " + cfg.Remote.URL, Err: checkRemote(ctx, cfg.Remote)})
	} else if len(cfg.Sources) == 0 {
		report(source.Finding{Subject: "sources", Optional: true, Err: errors.New("none is configured, so there is nothing to serve")})
	}
	for _, configured := range cfg.Sources {
		for _, finding := range checkSource(ctx, cfg, configured) {
			finding.Subject = configured.Base().Name + ", " + finding.Subject
			report(finding)
		}
	}
}

func checkDatabase(ctx context.Context, cfg *config.Config, log *slog.Logger) (detail string, err error) {
	database, err := OpenDatabase(ctx, cfg, log)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	pool, err := database.Pool(ctx, "udl check", 1)
	if err != nil {
		return "", err
	}
	defer pool.Close()

	facts, err := dbgen.New(pool).DatabaseFacts(ctx)
	switch {
	case err != nil:
		return "", err
	case facts.ReadOnly:
		return "", errors.New("it is read-only; point database_url at the primary")
	case !facts.MayCreate:
		return "", errors.New("the role cannot create tables; make it the database's owner")
	case !facts.MayStage:
		return "", errors.New("the role cannot create temporary tables, which a sync needs; grant it TEMPORARY on the database")
	}
	if _, err := db.Version(ctx, pool); err != nil {
		return "", err
	}
	if err := refuseStoredSources(ctx, pool, cfg); err != nil && !Unmigrated(err) {
		return "", err
	}
	detail = "Postgres " + database.Version
	if database.private != nil {
		detail += ", private, in " + cfg.DataDir
	}
	if database.Pooled {
		detail += ", behind a pooler"
	}
	return detail, nil
}

func checkRemote(ctx context.Context, remote config.Remote) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, remote.URL+"/_sync?limit=1", nil)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+remote.Token.Reveal())
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return fmt.Errorf("check remote.url: %w", err)
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusOK:
		return nil
	case http.StatusUnauthorized:
		return errors.New("the token was refused; set remote.token to that server's read_token")
	default:
		return fmt.Errorf("its change feed answers %s; check remote.url, and that the server is ready", response.Status)
	}
}

func checkSource(ctx context.Context, cfg *config.Config, configured config.Source) []source.Finding {
	if !configured.Base().Active() {
		return []source.Finding{{Subject: "upstream", Detail: "not tried, since the source is paused or disabled"}}
	}
	built, err := NewSource(cfg, configured)
	if err != nil {
		return []source.Finding{{Subject: "settings", Err: err}}
	}
	puller, pulls := built.(source.Puller)
	if !pulls {
		findings := []source.Finding{{Subject: "access", Detail: "waits to be pushed to", Err: checkPushAccess(cfg, configured)}}
		if pushed, ok := configured.(*config.Catalog); ok && len(pushed.Override) > 0 {
			findings = append(findings, source.Finding{Subject: "override", Detail: "has a source beneath it", Err: catalog.CheckOverride(cfg, pushed)})
		}
		return findings
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	findings := puller.Check(ctx)
	if space, ok := configured.(*config.Contentful); ok {
		if overrides, err := catalog.CheckLinkOverrides(cfg, space); overrides {
			findings = append(findings, source.Finding{Subject: "override", Detail: "has a source beneath it", Err: err})
		}
	}
	return findings
}

func checkPushAccess(cfg *config.Config, configured config.Source) error {
	if cfg.AdminToken != "" {
		return nil
	}
	if pushed, ok := configured.(*config.Catalog); ok && pushed.Token == "" {
		return errors.New("nothing can import into it; set its token, or admin_token")
	}
	if push, ok := configured.(*config.Push); ok && len(push.WebhookSecret) == 0 {
		return errors.New("nothing can push to it; set its webhook_secret, or admin_token")
	}
	return nil
}
