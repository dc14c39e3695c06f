package app

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/udl-go/udl/internal/config"
	"github.com/udl-go/udl/internal/jobs"
	"github.com/udl-go/udl/internal/model"
)

// Summaries describes what is stored for the named sources, a line each, with their warnings.
func (a *App) Summaries(ctx context.Context, names []string) (string, error) {
	statuses, err := jobs.Status(ctx, a.serving)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, status := range statuses {
		if !slices.Contains(names, status.Name) {
			continue
		}
		fmt.Fprintf(&text, "  %s: %s\n", status.Name, DescribeNodes(status))
		for _, warning := range status.Warnings {
			fmt.Fprintf(&text, "  %s: warning: %s\n", status.Name, warning)
		}
	}
	return text.String(), nil
}

// DescribeNodes lists a source's node counts by type, as in "20 ShopifyProduct, 66 ShopifyProductVariant".
func DescribeNodes(status jobs.SourceStatus) string {
	var counts []string
	for _, nodeType := range slices.Sorted(maps.Keys(status.Nodes)) {
		if nodeType != model.ProfileType {
			counts = append(counts, fmt.Sprintf("%d %s", status.Nodes[nodeType], nodeType))
		}
	}
	switch {
	case status.Target != "":
		return fmt.Sprintf("overrides %d of %s's products", status.Nodes[model.ShopifyProduct], status.Target)
	case len(counts) > 0:
		return strings.Join(counts, ", ")
	case config.FeedsCatalog(status.Type):
		return "feeds the merged catalogue"
	default:
		return "no nodes"
	}
}
